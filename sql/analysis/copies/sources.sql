-- The rows of the first text whose key the second has too, with the sentences where it first does.
{% if is_self %}
-- The text is set against itself, so the first document to have a key is pointed to the last.
{% endif %}
with found as (
    select
        {{ key | sql }},
        count(*) as occurrences,
{% if is_self %}
        min(document) as first_document,
        max(first_sentence) as latest_first,
        max(last_sentence) as latest_last,
{% endif %}
        min(first_sentence) as earliest_first,
        min(last_sentence) as earliest_last
    from {{ theirs }} as theirs
    semi join {{ ours }} as ours using ({{ key | sql }})
    group by {{ key | sql }}
{% if is_self %}
    having min(document) < max(document)
{% endif %}
)

select
    ours.* exclude ({{ key | sql }}),
    occurrences,
{% if is_self %}
    if(document = first_document, latest_first, earliest_first) as against_first,
    if(document = first_document, latest_last, earliest_last) as against_last
{% else %}
    earliest_first as against_first,
    earliest_last as against_last
{% endif %}
from {{ ours }} as ours
inner join found using ({{ key | sql }})
