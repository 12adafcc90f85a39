-- One row: whether any word or symbol is known to some of the models and not to others.
with holders as (
    select count(*) as models
    from {{ vocabularies }}
    group by word, id > {{ UNK }}
)

select min(models) < {{ models }} as differ from holders
