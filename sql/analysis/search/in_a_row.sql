-- One row per match of a plain phrase: a token that meets the first condition, the next token
-- meeting the second, and so on. It needs no regular expression.
with met as (
    select
{% for condition in conditions %}
        {{ condition }} as meets{{ loop.index }},
{% endfor %}
        sentence,
        position
    from {{ tested }}
    where {{ conditions | join(" or ") | sql }}
)

select
    token1.sentence,
    cast(token1.position as integer) as opens,
    cast(token1.position + {{ conditions | length - 1 }} as integer) as closes
from (select sentence, position from met where meets1) as token1
{% for k in range(2, conditions | length + 1) %}
semi join (select sentence, position from met where meets{{ k }}) as token{{ k }}
    on token{{ k }}.sentence = token1.sentence and token{{ k }}.position = token1.position + {{ k - 1 }}
{% endfor %}
