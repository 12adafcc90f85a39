-- One row per word of a text, with the tokens of the words before it (back1 is the nearest) and
-- after it. 0 is a sentence's edge, or a mark that breaks; what lies beyond a 0 means nothing.
-- As in corpus/counts/shifted.sql, the tokens stream in their stored order.
with stream as (
    select
        sentence,
        position,
{% if gaps %}
        -- A join may reorder rows, so marks are looked up in a constant with a bit for each token number.
        if(
            get_bit(
                cast(array_to_string(list_transform([{{ gaps }}], lambda gap: repeat('0', gap) || '1'), '') || '0' as bit),
                least(token, {{ (gaps | sum) + (gaps | length) }})
            ) = 1,
            {{ 0 if punctuation == "break" else none }},
            token
        ) as id
{% else %}
        token as id
{% endif %}
    from {{ tokens }}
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
