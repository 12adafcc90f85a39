-- Those of some values that pass a test. It fails if the test's regular expression is not one.
select value from {{ candidates }} where {{ passes(test, "value") }}
