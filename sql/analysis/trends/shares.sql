-- One row per use of a term, with its share of the way through its work.
select term, share from {{ uses }} order by term, share
