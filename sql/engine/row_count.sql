-- One row: how many rows a relation has.
select count(*) as row_count from {{ rows }}
