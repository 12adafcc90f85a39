-- The n-grams that pruning keeps.
select * from {{ counts }}
where occurrences > {{ threshold }}
