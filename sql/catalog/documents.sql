-- One row per document. Its text is stored once, as its sentences and the gaps between them.
with bodies as (
    select document, string_agg(gap || text, '' order by sentence) as body
    from {{ sentences }}
    where true
{% if span %}
        and document between {{ span[0] }} and {{ span[1] }}
{% endif %}
{% if subset %}
        and sentence in (select sentence from {{ subset }})
{% endif %}
    group by document
)

select
    {{ corpus }} as corpus,
    document,
    id,
    source,
    title,
    chapter,
{% for _ in metadata %}
    metadata_{{ loop.index }}.* exclude (document),
{% endfor %}
    bodies.body || stored.tail as text
from {{ documents }} as stored
{{ "inner" | sql if subset or span else "left" | sql }} join bodies using (document)
{% for files in metadata %}
left join {{ files }} as metadata_{{ loop.index }} using (document)
{% endfor %}
