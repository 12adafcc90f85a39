-- One row per document, with the letters of its words that lie in repeated n-grams, as Gopher counts
-- them: for 2 to 4 words in the commonest n-gram, and for 5 to 10 in any that came before.
with ngrams as (
    select
        unit,
        row_number() over in_order as place,
        letters,
{% for n in range(2, 11) %}
        if(place >= {{ n }}, hash([{{ series("lag(type, #) over in_order", range(n - 1, 0, -1)) }}, type]), null) as ngram{{ n }}{{ comma(loop) }}
{% endfor %}
    from {{ running }}
    window in_order as (partition by unit order by number)
),

{% for n in range(2, 11) %}
-- The places at which the n-grams end. One that does not repeat is not the commonest.
ends{{ n }} as (
{% if n < 5 %}
    select unit, unnest(arg_max(places, (len(places), -list_min(places)))) as place
    from (select unit, list(place) as places from ngrams where place >= {{ n }} group by unit, ngram{{ n }} having count(*) > 1)
    group by unit
{% else %}
    select unit, place from ngrams where place >= {{ n }} qualify place > min(place) over (partition by unit, ngram{{ n }})
{% endif %}
),

{% endfor %}
covered as (
{% for n in range(2, 11) %}
    select distinct {{ n }} as n, unit, unnest(range(place - {{ n - 1 }}, place + 1)) as place from ends{{ n }}{{ comma(loop, " union all") }}
{% endfor %}
)

select
{% for n in range(2, 11) %}
    cast(sum(if(n = {{ n }}, letters, 0)) as bigint) as letters_in_{{ n }}grams,
{% endfor %}
    unit as document
from covered
inner join ngrams using (unit, place)
group by unit
