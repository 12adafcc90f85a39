-- The words that rise most and those that fall most, in turn, from the first to the last.
with judged as (
    select term, count, tau, q_value, q_value < {{ level }} as significant
    from {{ tests }}
    where count >= {{ min_count }}
{% if stopwords %}
        and term not in (select word from {{ stopwords }})
{% endif %}
),

chosen as (
    select
        *,
        significant and {{ prefers_significant }} as is_preferred,
        row_number() over (partition by is_preferred, tau < 0 order by round(abs(tau), 9) desc, term) as rank
    from judged
{% if top %}
    order by is_preferred desc, rank, round(abs(tau), 9) desc, term
    limit {{ top }}
{% endif %}
)

select {% if label is not none %}{{ label }} as label, {% endif %}* exclude (is_preferred, rank) from chosen
order by round(tau, 9) desc, term
