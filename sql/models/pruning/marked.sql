-- The rows of one order, each with whether its n-gram stays.
{% if n == 1 %}
select *, true as is_kept from {{ rows }}
{% else %}
select
    ngrams.*,
{% if n < cutoff.n %}
    worth >= {{ cutoff.worth }} as is_kept
{% elif n == cutoff.n %}
    worth > {{ cutoff.worth }} or (worth = {{ cutoff.worth }} and [{{ ngram(n) }}] < [{{ cutoff.ids }}]) as is_kept
{% else %}
    worth > {{ cutoff.worth }} as is_kept
{% endif %}
from {{ rows }} as ngrams
inner join {{ worths }} using ({{ ngram(n) }})
{% endif %}
