-- One row per word that a text uses.
select word, cast(sum(count) as bigint) as count
from {{ token_counts }}
inner join {{ spellings }} using (token)
{% if punctuation != "keep" %}
where not is_punctuation
{% endif %}
group by word
