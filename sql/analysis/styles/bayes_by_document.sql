-- One row per document, with the words that did most for its label.
with deciding as (
    select document, string_agg(word, ' ' order by place) as deciding_words
    from {{ evidence }}
    where round(log10_odds, 7) > 0
{% if top %}
        and place <= {{ top }}
{% endif %}
    group by document
)

select
    verdicts.* exclude (actual, correct),
{% if has_labels %}
    actual,
    correct,
{% endif %}
    deciding_words
from {{ verdicts }} as verdicts
left join deciding using (document)
order by document
