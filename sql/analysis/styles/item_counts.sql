-- One row per item (a document or a group) and word that it has.
select label as item, word, cast(sum(count) as bigint) as count
from {{ by_document }}
inner join {{ members }} as members using (document)
inner join {{ spellings }} as spellings using (token)
{% if punctuation != "keep" %}
where not is_punctuation
{% endif %}
group by label, word
