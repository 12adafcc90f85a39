-- One row per line of a text: its words, with spaces between them. A line is a sentence, or under
-- `break` a run of words between marks. A sentence of dropped marks is an empty line, since a model
-- still predicts its end.
with words as (
    select
        sentence,
        position,
{% if punctuation == "break" %}
        count(case when is_punctuation then 1 end) over (partition by sentence order by position) as run,
{% else %}
        0 as run,
{% endif %}
        {{ "true" | sql if punctuation == "keep" else "not is_punctuation" | sql }} as counts,
        word
    from {{ tokens }}
    inner join {{ spellings }} using (token)
)

select coalesce(string_agg(word, ' ' order by position) filter (counts), '') as line
from words
{% if punctuation == "break" %}
where counts
{% endif %}
group by sentence, run
order by sentence, run
