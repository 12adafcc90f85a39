-- One row per prediction, with each cache's counts over the document's last predictions:
-- `chances` had the same history, and `hits` had the same word too.
with stream as (
    select
        document,
        sentence,
        position,
        word,
        row_number() over reading as place,
        lag(word, 1) over reading as h1,
        lag(word, 2) over reading as h2
    from {{ predictions }} as predictions
    left join {{ sentences }} as sentences using (sentence)
{% if not open_vocabulary %}
    -- A cache that held an unknown word would give probability to what is not an outcome.
    where word <> {{ UNK }}
{% endif %}
    window reading as (partition by document order by sentence, position)
),

-- A history that the document's start shortens holds a null, and so matches no other.
counted as (
    select
{% for place, cache in caches.items() %}
{% set history_ = ("document" if cache.n == 1 else "document, " ~ history(cache.n)) | sql %}
{% set recent = ("order by place range between " ~ cache.window ~ " preceding and 1 preceding") | sql %}
        count(*) over (partition by {{ history_ }}, word {{ recent }}) as hits{{ place }},
{% if cache.n == 1 %}
        least(place - 1, {{ cache.window }}) as chances{{ place }},
{% else %}
        count(*) over (partition by {{ history_ }} {{ recent }}) as chances{{ place }},
{% endif %}
{% endfor %}
        sentence,
        position
    from stream
)

select
{% for place in caches %}
    hits{{ place }},
    chances{{ place }},
{% endfor %}
    members.*
from {{ members }} as members
left join counted using (sentence, position)
