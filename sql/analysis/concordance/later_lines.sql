-- The matches that are shown, without the first few.
select * from {{ shown }}
where line > {{ skip }}
