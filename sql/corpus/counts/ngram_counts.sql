-- One row per whole n-gram of a text, as ids: w1 is its first word.
with whole as (
    select
{% for k in range(1, n) %}
        h{{ n - k }} as w{{ k }},
{% endfor %}
        word as w{{ n }}
    from {{ shifted }}
    where h{{ n - 1 }} is not null
)

select {{ words(n) }}, count(*) as count
from whole
where true
{% for word in after %}
    and w{{ loop.index }} = (select id from {{ types }} where word = {{ word }})
{% endfor %}
{% if stopwords %}
{% for k in range(after | length + 1, n + 1) %}
    and w{{ k }} not in (select id from {{ types }} inner join {{ stopwords }} using (word))
{% endfor %}
{% endif %}
group by {{ words(n) }}
{% if min_count > 1 %}
having count(*) >= {{ min_count }}
{% endif %}
