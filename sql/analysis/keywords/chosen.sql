-- The n-grams that pass the filters, which act after every measure is taken.
select * from {{ measures }}
where count_a + count_b >= {{ min_count }}
{% if level %}
    and (q_value < {{ level }}{% if or_untested %} or q_value is null{% endif %})
{% endif %}
{% if only == "typical" %}
    and g2 > 0
{% elif only == "notable" %}
    and (count_a > 0 or q_value < {{ usual_level }})
{% endif %}
{% if stopwords %}
{% for k in range(1, n + 1) %}
    and w{{ k }} not in (select id from {{ lexicon }} inner join {{ stopwords }} using (word))
{% endfor %}
{% endif %}
{% if top %}
-- The ids are in alphabetical order.
qualify row_number() over (partition by side order by g2 desc, {{ words(n) }}) <= {{ top }}
{% endif %}
