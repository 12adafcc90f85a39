-- One row per stretch of a sentence, encoded as a letter for each condition that each token meets.
-- Nearly every sentence is one stretch. A longer one is divided every {{ size }} tokens, and each
-- stretch also has as many earlier tokens as a match can reach back over.
{% set unmet = "-" * compiled.width %}
{% set start = 0 if compiled.has_start else 1 %}
with met as (
    select
        sentence,
        position,
        concat(
{% for letter, condition in compiled.columns %}
            if({{ condition }}, {{ letter }}, '-'){{ comma(loop) }}
{% endfor %}
        ) as letters
    from {{ tested }}
    where {{ compiled.columns | map("last") | join(" or ") | sql }}
{% if compiled.has_end %}
        or position % {{ size }} = {{ size - 1 }}
    union all
    select sentence, tokens + 1, {{ compiled.edge(">") }} from {{ sentences }}
{% endif %}
{% if compiled.has_start %}
    union all
    select sentence, 0, {{ compiled.edge("<") }} from {{ sentences }}
{% endif %}
),

in_stretches as (
    select *, unnest(range(position // {{ size }}, (position + {{ reach }}) // {{ size }} + 1)) as stretch
    from met
),

gathered as (
    select
        sentence,
        stretch,
        greatest(stretch * {{ size }} - {{ reach }}, {{ start }}) as first_position,
        list_sort(list(position)) as positions,
        list_transform(list_grade_up(list(position)), lambda k: list(letters)[k]) as encodings
    from in_stretches
    group by sentence, stretch
)

select
    *,
    list_aggregate(
        list_transform(
            positions,
            lambda position, k: repeat({{ unmet }}, position - coalesce(positions[k - 1], first_position - 1) - 1) || encodings[k]
        ),
        'string_agg',
        ''
    ) as encoded
from gathered
