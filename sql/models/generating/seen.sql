-- One row per seen n-gram, as a prediction to score.
select {{ history(n) }}, word from {{ estimates }}
where word is not null
