-- One row: the largest value of a column.
select max({{ column | sql }}) as maximum from {{ rows }}
