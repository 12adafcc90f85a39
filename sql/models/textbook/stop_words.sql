-- The words to leave out.
select unnest([{{ listed }}]) as word
