-- One row per token that is sketched: those that a pattern's labels name, or else the head of each
-- match, which depends on no other word in it.
with inside as (
    select sentence, opens, closes, unnest({{ ("labelled" if is_labelled else "range(opens, closes + 1)") | sql }}) as position
    from {{ matches }}
)

select distinct sentence, position, {{ unit | sql }} as word, pos
from inside
inner join {{ words }} as words using (sentence, position)
where not is_punctuation
{% if not is_labelled %}
    and (head is null or head = position or head not between opens and closes)
{% endif %}
