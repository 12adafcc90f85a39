-- One row per word that is common enough to be quoted.
select rank as phrase, word as value from {{ ranks }}
where rank <= {{ most }}
