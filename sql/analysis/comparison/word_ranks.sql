-- One row per word of any text, from the commonest. Each text has an equal say, whatever its length.
select word, row_number() over (order by round(sum(rate), 12) desc, word) as rank
from {{ rates }}
{% if stopwords %}
where word not in (select word from {{ stopwords }})
{% endif %}
group by word
