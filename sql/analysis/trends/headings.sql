-- One row per document, with its heading. Chapters that share one, as in two volumes, get their citations.
select
    document,
    if(chapter is not null and typed is not null and count(*) over (partition by typed) > 1, citation, typed) as typed
from {{ values }}
inner join {{ documents }} using (document)
left join {{ citations }} using (document)
