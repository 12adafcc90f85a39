-- One row in all, or one per line that has text. The rate is pooled, not a mean of lines' rates.
with sums as (
    select
{% if per_line %}
        line,
{% endif %}
{% for operation in ["substitution", "insertion", "deletion"] %}
        cast(sum(case when operation = {{ operation }} then length else 0 end) as bigint)
            as {{ operation | sql }}s,
{% endfor %}
        cast(sum(case when operation = 'insertion' then 0 else length end) as bigint)
            as reference_length
    from {{ runs }}
{% if per_line %}
    group by line
{% endif %}
)

select
{% if per_line %}
    line,
{% endif %}
    substitutions + insertions + deletions as distance,
    substitutions,
    insertions,
    deletions,
    distance / nullif(reference_length, 0) as error_rate,
    reference_length
from sums
{% if per_line %}
order by line
{% endif %}
