-- One row per section that is listed: the nearest to a sentence, of those whose names have some words.
with found as (
    select *, row_number() over (order by first_sentence) as number
    from {{ sections }}
    where true
{% for word in words %}
        and contains(strip_accents(lower(name)), strip_accents(lower({{ word }})))
{% endfor %}
),

-- As a window, the filtered count would take seconds on 100,000 rows.
sizes as (
    select count(*) as total, count(*) filter (where first_sentence <= {{ sentence }}) as reached
    from found
)

select first_sentence, last_sentence, name, number, total
from found, sizes
where number > least(reached - {{ most }} // 2, total - {{ most }})
order by number
limit {{ most }}
