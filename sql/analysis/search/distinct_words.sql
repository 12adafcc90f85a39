-- One row per word of a corpus.
select distinct word as value from {{ vocabulary }}
