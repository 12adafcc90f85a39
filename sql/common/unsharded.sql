-- Rows without the column that dealt them out.
select * exclude (shard) from {{ rows }}
