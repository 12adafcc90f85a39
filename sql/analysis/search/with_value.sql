-- One row per match that has a value. An empty one asks for those that have none.
select * exclude (value) from {{ valued }}
where coalesce(value, '') = {{ value }}
