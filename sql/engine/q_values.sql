-- Benjamini-Hochberg: a p-value times the number of tests over its rank, or less if a larger
-- p-value gets less. Rows with no p-value are no tests.
{% set family = (("partition by " ~ family) if family else "") | sql %}
with scaled as (
    select *, p_value * count(p_value) over ({{ family }}) / count(*) over ({{ family }} order by p_value) as bound
    from {{ tests }}
    where p_value is not null
)

select * exclude (bound), min(bound) over ({{ family }} order by p_value desc) as q_value from scaled
union all
select *, null from {{ tests }} where p_value is null
