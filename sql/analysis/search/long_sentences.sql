-- One row per sentence that can hold an unusually long match.
select sentence, tokens from {{ sentences }} where tokens > {{ usual }}
