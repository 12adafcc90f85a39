-- The columns of a relation, and none of its rows.
select * from {{ rows }} where false
