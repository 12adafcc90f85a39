-- The other candidates of each document whose earliest proved too unlike it.
with unsettled as (
    select document, earlier as refuted
    from {{ earliest_pairs }} as earliest_pairs
    anti join {{ confirmed }} as confirmed using (document)
)

select document, earlier
from {{ candidates }} as candidates
inner join unsettled using (document)
where earlier > refuted
