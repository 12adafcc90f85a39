-- One row per context and outcome, with each cache's hits and chances.
-- `recent` has the words that the caches hold, and there back = 1 is the last of them.
with recent as (
    select context, row_number() over (partition by context order by read.back) as back, word
    from {{ contexts }} as read
    where word not in ({{ skipped }})
    qualify row_number() over (partition by context order by read.back) <= {{ lookback }}
),

lagged as (
    select
        context,
        back,
        word,
{% for k in (1, 2) %}
        lead(word, {{ k }}) over (partition by context order by back)
        = max(case when back = {{ k }} then word end) over (partition by context) as same{{ k }}{{ comma(loop) }}
{% endfor %}
    from recent
),

hits as (
    select
{% for place, cache in caches.items() %}
        count(case when back <= {{ cache.window }} {{ series("and same#", range(1, cache.n), " ") }} then 1 end) as hits{{ place }},
{% endfor %}
        context,
        word
    from lagged
    group by context, word
),

chances as (
    select
{% for place in caches %}
        cast(sum(hits{{ place }}) as bigint) as chances{{ place }},
{% endfor %}
        context
    from hits
    group by context
)

select
{% for place in caches %}
    coalesce(hits{{ place }}, 0) as hits{{ place }},
    chances{{ place }},
{% endfor %}
    members.*
from {{ members }} as members
left join hits using (context, word)
left join chances using (context)
