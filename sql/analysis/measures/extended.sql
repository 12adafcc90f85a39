-- One row per document: its sums, with those of repeated n-grams and a dictionary's categories.
select *
from {{ sums }} as sums
{% if repeats %}
left join {{ repeats }} as repeats using (document)
{% endif %}
{% if uses %}
left join (
    select
{% for number in range(categories) %}
        sum(if(term = {{ number }}, total, 0)) as category{{ number }},
{% endfor %}
        document
    from {{ uses }}
    group by document
) as categories using (document)
{% endif %}
