-- The likeliest other candidates of each document whose earliest proved too unlike it.
with unsettled as (
    select document, earlier as refuted
    from {{ earliest_pairs }} as earliest_pairs
    anti join {{ confirmed }} as confirmed using (document)
),

ranked as (
    select document, earlier, row_number() over (partition by document order by sum(evidence) desc, earlier) as choice
    from {{ candidates }} as candidates
    inner join unsettled using (document)
    where earlier <> refuted
    group by document, earlier
)

select document, earlier from ranked where choice <= {{ most }}
