-- The rows of the forms that some tokens have.
select * from {{ forms }}
where token in (select token from {{ tokens }})
