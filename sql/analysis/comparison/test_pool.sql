-- One row per sentence that any of the texts holds out. Parts of a corpus may share some.
select distinct sentence from {{ members }}
