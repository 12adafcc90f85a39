-- One row per order, empty ones too: how many of its n-grams were seen once, twice and so on.
select
    n,
{% for r in range(1, 7) %}
    coalesce(sum(case when r = {{ r }} then ngrams end), 0) as n{{ r }}{{ comma(loop) }}
{% endfor %}
from (values {{ series("(#)", range(1, order + 1)) }}) as orders (n)
left join {{ counts_of_counts }} using (n)
group by n
