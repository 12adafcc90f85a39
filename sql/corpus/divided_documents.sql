-- One row: how many documents have some of their sentences in a part, and not all.
with shares as (
    select count(chosen.sentence) as inside, count(*) as sentences
    from {{ sentences }}
    left join {{ subset }} as chosen using (sentence)
    group by document
)

select count(*) as documents from shares where inside > 0 and inside < sentences
