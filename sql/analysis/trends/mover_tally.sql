-- One row: how many words were tested, and how many are significant.
select count(*) as tested, count(*) filter (where significant) as passed from {{ movers }}
