-- The n-grams that pass the filters, which act after every measure is taken, with their q-values.
-- One that is too rare to test is not significant, and no weight takes a q-value under its p-value.
with judged as (
    select
        measures.* exclude (is_testable),
        case when is_testable then least(greatest(coalesce(q_value, 1), unweighted), 1) end as q_value
    from {{ measures }} as measures
    left join {{ q_values }} as tests using (side, {{ words(n) }})
)

select *, coalesce(q_value < {{ level }}, false) as significant from judged
where count_a + count_b >= {{ min_count }}
{% if only == "typical" %}
    and g2 > 0
{% elif only == "notable" %}
    and (count_a > 0 or significant)
{% endif %}
{% if stopwords %}
{% for k in range(1, n + 1) %}
    and w{{ k }} not in (select id from {{ lexicon }} inner join {{ stopwords }} using (word))
{% endfor %}
{% endif %}
