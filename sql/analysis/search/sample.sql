-- Some of the matches, drawn in a seeded order.
select * from {{ matches }}
order by md5(concat_ws(':', {{ seed }}, sentence, opens))
limit {{ size }}
