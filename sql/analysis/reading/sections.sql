-- One row per section that a reader turns to: a document, a run of turns such as a scene, or what
-- stands under a heading in a corpus of one document. One without a `name` goes by its citation.
{% if headings %}
select
    min(own.document) as document,
    min(sentence) as first_sentence,
    max(sentence) as last_sentence,
    count(*) as sentences,
    citation as name
from {{ sentences }} as own
asof left join {{ headings }} as headings on sentence >= headings.document
group by headings.document, citation
{% elif turns %}
with places as (
    select
        document,
        coalesce(title, parse_filename(source, true)) as work,
        scene,
        (source, regexp_replace(id, '#?\d+$', ''), scene, if(speaker is null, document, 0)) as place,
        speaker is not null as is_turn
    from {{ turns }}
),

openings as (
    select
        document,
        if(place is not distinct from lag(place) over (order by document), null, document) as opening,
        case
            when not is_turn then null
            when scene = '' then work
            when min(work) over () = max(work) over () then scene
            else work || ', ' || scene
        end as name
    from places
),

runs as (
    select document, name, max(opening) over (order by document) as run from openings
)

select
    min(document) as document,
    min(first_sentence) as first_sentence,
    max(last_sentence) as last_sentence,
    sum(sentences) as sentences,
    name
from {{ outline }}
inner join runs using (document)
group by run, name
{% else %}
select document, first_sentence, last_sentence, sentences, cast(null as varchar) as name
from {{ outline }}
{% endif %}
