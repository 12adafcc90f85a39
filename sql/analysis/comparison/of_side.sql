-- The rows of one side.
select * exclude (side) from {{ rows }} where side = {{ side }}
