-- One row per item (a document or a group) and word that it has.
with by_form as (
    select item, token, count(*) as count
    from {{ tokens }}
    inner join (select sentence, item from {{ sentences }} inner join {{ members }} as members using (document)) as owners using (sentence)
    group by item, token
)

select item, word, cast(sum(count) as bigint) as count
from by_form
inner join {{ spellings }} as spellings using (token)
{% if punctuation != "keep" %}
where not is_punctuation
{% endif %}
group by item, word
