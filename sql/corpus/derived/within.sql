-- The rows of a span of sentences, in their order.
select * from {{ rows }}
where sentence between {{ span[0] }} and {{ span[1] }}
