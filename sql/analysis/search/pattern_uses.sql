-- One row per document that has a match of a list's line, with how many.
select {{ line }} as line, document, count(*) as count
from {{ matches }} as matches
inner join {{ sentences }} as sentences using (sentence)
group by document
