-- The n-grams of one order, sorted, so that their ids take little room.
select * from {{ rows }}
order by {{ history(n) }}, word
