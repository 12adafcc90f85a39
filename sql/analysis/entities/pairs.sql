-- One row per pair of names, with how many paragraphs have both, in the text or in each group.
select {{ ("label, " if labels else "") | sql }}a.name as name_a, b.name as name_b, count(*) as count
from {{ present }} as a
inner join {{ present }} as b on b.passage = a.passage and a.name < b.name
{% if labels %}
inner join {{ sentences }} as sentences on sentences.sentence = a.passage
inner join {{ labels }} as labels on labels.document = sentences.document
where label is not null
{% endif %}
group by all
having count(*) >= {{ min_count }}
