-- One row per whole n-gram of a text, as ids: w1 is its first word.
with whole as (
    select
{% if labels %}
        label_number,
{% endif %}
{% for k in range(1, n) %}
        h{{ n - k }} as w{{ k }},
{% endfor %}
        word as w{{ n }}
    from {{ shifted }}
    where h{{ n - 1 }} is not null
)

{% set columns = ("label_number, " if labels else "") ~ words(n) %}
select {{ columns | sql }}, count(*) as count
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
group by {{ columns | sql }}
{% if min_count > 1 %}
having count(*) >= {{ min_count }}
{% endif %}
