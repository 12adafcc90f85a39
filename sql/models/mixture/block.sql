-- The rows of a run of sentences.
select * from {{ rows }}
where sentence between {{ opening }} and {{ closing }}
