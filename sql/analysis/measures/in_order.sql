-- One row per group, with its measures and how many documents it has. Numbers are in order of size.
select * exclude (documents), documents from {{ measures }}
order by try_cast(label as double), label
