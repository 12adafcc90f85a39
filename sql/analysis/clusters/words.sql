-- The words that are compared, commonest first.
select word from {{ markers }} order by place
