-- One row per word of a text, with the ids of the words before it (back1 is the nearest) and
-- after it. 0 is a sentence's edge, or a mark that breaks; what lies beyond a 0 means nothing.
-- As in corpus/counts/shifted.sql, the tokens stream in their stored order.
with lookup as (
    select list(
{% if punctuation == "keep" %}
        id
{% else %}
        case when is_punctuation then {{ 0 if punctuation == "break" else none }} else id end
{% endif %}
        order by token
    ) as ids
    from {{ alphabet }}
),

stream as (
    select sentence, position, case when token = 0 then 0 else ids[token] end as id
    from {{ tokens }}
    cross join lookup
    {{ in_stored_order() }}
),

beside as (
    select
{% for k in range(1, back + 1) %}
        lag(id, {{ k }}, 0) over () as back{{ k }},
{% endfor %}
{% for k in range(1, ahead + 1) %}
        lead(id, {{ k }}, 0) over () as ahead{{ k }},
{% endfor %}
        sentence,
        position,
        id
    from stream
    where id is not null
)

select * from beside
where id <> 0
{% if subset %}
    and sentence in (select sentence from {{ subset }})
{% endif %}
