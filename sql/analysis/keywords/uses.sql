-- One row per n-gram, as ids, and sample that has it. `rows` have its tokens, or else its ids.
{% set is_whole = series("w# is not null", range(1, n + 1), " and ") %}
with in_ids as not materialized (
{% for rows, token_ids in texts %}
    select
        side,
        sample,
{% for k in range(1, n + 1) %}
{% if token_ids %}
        id{{ k }}.id as w{{ k }},
{% else %}
        {{ ("word" if k == n else "h" ~ (n - k)) | sql }} as w{{ k }},
{% endif %}
{% endfor %}
        {{ "count" | sql if token_ids else 1 }} as count
    from {{ rows }} as counted
{% for k in range(1, n + 1) if token_ids %}
    inner join {{ token_ids }} as id{{ k }} on id{{ k }}.token = counted.token{{ (k if n > 1 else "") | string | sql }}
{% endfor %}
    {{ comma(loop, "union all") }}
{% endfor %}
)

select {{ words(n) }}, cast(side as integer) as side, sample, cast(sum(count) as integer) as count
from in_ids
{% if fewest_uses %}
semi join (
    select {{ words(n) }} from in_ids where {{ is_whole | sql }} group by {{ words(n) }} having sum(count) >= {{ fewest_uses }}
) as common using ({{ words(n) }})
{% endif %}
where {{ is_whole | sql }}
group by {{ words(n) }}, side, sample
