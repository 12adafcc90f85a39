-- One row per drawn passage and word of it, apart from stop words and those with no letter.
select passage, rank as term, count(*) as count
from {{ words }} as running
inner join (select side, sentence, passage from {{ passages }}) as passages using (side, sentence)
where rank in (
    select rank from {{ ranks }}
    where regexp_matches(word, '\pL')
{% if stopwords %}
        and word not in (select word from {{ stopwords }})
{% endif %}
)
group by passage, rank
