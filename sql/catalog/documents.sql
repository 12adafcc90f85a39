-- One row per document. Its text is stored once, as its sentences and the gaps between them.
{% if sentences %}
with bodies as (
    select document, string_agg(gap || text, '' order by sentence) as body
    from {{ sentences }}
    where true
{% if span %}
        and document between {{ span[0] }} and {{ span[1] }}
{% endif %}
{% if text_until %}
        and document <= {{ text_until }}
{% endif %}
{% if subset %}
        and sentence in (select sentence from {{ subset }})
{% endif %}
    group by document
)

{% endif %}
select
    {{ corpus }} as corpus,
    document,
    id,
    source,
    title,
    chapter
{%- for _ in metadata %},
    metadata_{{ loop.index }}.* exclude (document)
{%- endfor %}
{%- if sentences %},
    bodies.body || stored.tail as text
{%- endif %}

from {{ documents }} as stored
{% if sentences %}
{{ "inner" | sql if subset or span else "left" | sql }} join bodies using (document)
{% elif outline %}
semi join {{ outline }} as own using (document)
{% endif %}
{% for files in metadata %}
left join {{ files }} as metadata_{{ loop.index }} using (document)
{% endfor %}
