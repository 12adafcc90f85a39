-- One row per phrase, in words.
with spelt as (
    select label_number, ngram, string_agg(word, ' ' order by place) as phrase
    from (select label_number, ngram, unnest(ngram) as id, generate_subscripts(ngram, 1) as place from {{ phrases }})
    inner join {{ lexicon }} as lexicon using (id)
    group by label_number, ngram
)

select
{% if labels %}
    label,
{% endif %}
    phrase,
    count,
    score,
    documents{% if is_against %},
    count_against{% endif %}

from {{ phrases }} as phrases
inner join spelt using (label_number, ngram)
{% if labels %}
inner join {{ labels }} as labels on labels.document = phrases.label_number
{% endif %}
