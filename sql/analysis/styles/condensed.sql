-- The distance of each pair, in the order that SciPy takes them.
select distance from {{ distances }} order by a, b
