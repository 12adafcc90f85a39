-- One row per line of a text: its words, with spaces between them. A line is a sentence, or under
-- `break` a run of words between marks. A sentence of dropped marks is an empty line, since a model
-- still predicts its end. So is one with no token but the 0 that closes it.
with words as (
    select
        sentence,
        position,
{% if punctuation == "break" %}
        count(case when is_punctuation then 1 end) over (partition by sentence order by position) as run,
{% else %}
        0 as run,
{% endif %}
        token <> 0 {{ "" | sql if punctuation == "keep" else "and not is_punctuation" | sql }} as counts,
        word
    from {{ tokens }}
    left join {{ spellings }} using (token)
{% if subset %}
    where sentence in (select sentence from {{ subset }})
{% endif %}
)

select coalesce(string_agg(word, ' ' order by position) filter (counts), '') as line
from words
{% if punctuation == "break" %}
where counts
{% endif %}
group by sentence, run
order by sentence, run
