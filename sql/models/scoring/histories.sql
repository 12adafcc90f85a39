-- One row per context: the words that a model conditions on, nearest first. As in a text, a
-- history stops at <BOS> or at a break, and one sentence's end is the next one's beginning.
with last_words as (
    select
{% for k in range(1, n) %}
        max(case when back = {{ k }} then read end) as back{{ k }},
{% endfor %}
        context
    from (
        select *, case when word in ({{ BOS }}, {{ EOS }}) then {{ BOS if boundaries else none }} else word end as read
        from {{ contexts }}
    )
    group by context
)

select
{% for k in range(1, n) %}
    cast({{ within_sentence(k) }} as integer) as h{{ k }},
{% endfor %}
    0 as h0,
    context
from last_words
