-- One row per word of a text, beside the words before it: h1 is the nearest.
-- A history stops at <BOS>, or at a token that does not count, and is null beyond.
{% macro reading_order() %}{% if not streaming %}partition by sentence order by position{% endif %}{% endmacro %}
{% if not token_ids %}
with stream as (
    select sentence, position, token, word from {{ tokens }}
    {{ in_stored_order() }}
),
{% elif streaming %}
-- lag() over () streams the tokens in their stored order, ten times as fast as a window for
-- each sentence. A join could reorder them, so their ids are looked up in a list.
with lookup as (
    select list(id order by token) as ids from {{ token_ids }}
),

stream as (
    select sentence, position, token, ids[token + 1] as word
    from {{ tokens }}
    cross join lookup
    {{ in_stored_order() }}
),
{% else %}
with stream as (
    select sentence, position, token, id as word
    from {{ tokens }}
    left join {{ token_ids }} using (token)
{% if subset %}
    where sentence in (select sentence from {{ subset }})
{% endif %}
),
{% endif %}

-- In a history, the previous sentence's end marker serves as <BOS>.
contexts as (
    select *, case when word = {{ EOS }} then {{ BOS }} else word end as context
    from stream
{% if punctuation == "drop" %}
    where word is not null or token = 0
{% endif %}
),

lagged as (
    select
{% for k in range(1, n) %}
        lag(context, {{ k }}, {{ BOS if boundaries else none }}) over ({{ reading_order() | sql }}) as back{{ k }},
{% endfor %}
        sentence,
        position,
        word
    from contexts
)

select
    sentence,
    position,
    0 as h0,
{% for k in range(1, n) %}
    {{ within_sentence(k) }} as h{{ k }},
{% endfor %}
    word
from lagged
where word is not null
{% if subset and streaming %}
    and sentence in (select sentence from {{ subset }})
{% endif %}
