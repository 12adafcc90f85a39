-- A stored table, under a name.
select * from {{ files }}
