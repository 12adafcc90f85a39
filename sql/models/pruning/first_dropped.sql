-- One row: of the n-grams of one worth, the first for which there is no room. Shorter ones come
-- first, so none is kept without its shorter forms.
{% for rows in orders %}
{% set n = loop.index + 1 %}
{{ "" | sql if loop.first else "union all " | sql }}select {{ n }} as n, [{{ ngram(n) }}] as ids from {{ rows }} where worth = {{ worth }}
{% endfor %}
order by n, ids
limit 1 offset {{ fitting }}
