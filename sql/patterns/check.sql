-- One row. It fails if a test's regular expression is not one.
select {{ passes(test, "value") }} as passes from (select '' as value) as empty
