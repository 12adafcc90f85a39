-- Rows without their shard number.
select * exclude (shard) from {{ rows }}
