-- One row: the most names that any paragraph has.
select coalesce(max(names), 0) as names from {{ present }}
