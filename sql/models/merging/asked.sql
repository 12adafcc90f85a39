-- One row per n-gram of a mixture, as a prediction in the ids of one of its models.
select
{% for k in range(1, n) %}
    ngrams.h{{ k }} as mixture_h{{ k }},
    back{{ k }}.own_id as h{{ k }},
{% endfor %}
    ngrams.word as mixture_word,
    predicted.own_id as word,
    predicted.part,
    frequency,
    sightings
from {{ ngrams }} as ngrams
{% for k in range(1, n) %}
inner join {{ words }} as back{{ k }} on back{{ k }}.id = ngrams.h{{ k }}
{% endfor %}
inner join {{ words }} as predicted on predicted.id = ngrams.word
