-- The rows of one order, each with whether its n-gram stays.
{% if n == 1 %}
select *, true as is_kept from {{ rows }}
{% else %}
select
    ngrams.*,
{% if n < cut.n %}
    worth >= {{ cut.worth }} as is_kept
{% elif n == cut.n %}
    worth > {{ cut.worth }} or (worth = {{ cut.worth }} and [{{ ngram(n) }}] < [{{ cut.ids }}]) as is_kept
{% else %}
    worth > {{ cut.worth }} as is_kept
{% endif %}
from {{ rows }} as ngrams
inner join {{ worths }} using ({{ ngram(n) }})
{% endif %}
