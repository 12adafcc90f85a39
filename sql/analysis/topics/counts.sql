-- One row per passage and word of it, apart from stop words and those with no letter.
-- A word's `term` is the number of its first form.
with content_words as (
    select token, min(token) over (partition by word) as term
    from {{ spellings }}
    where regexp_matches(word, '\pL')
{% if stopwords %}
        and word not in (select word from {{ stopwords }})
{% endif %}
)

select passage, term, count(*) as count
from {{ tokens }} as tokens
inner join content_words using (token)
inner join {{ passages }} as passages using (sentence)
{% if drawn %}
where passage in (select passage from {{ drawn }} where is_fitted)
{% endif %}
group by passage, term
