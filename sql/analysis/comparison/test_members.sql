-- One row per held-out sentence of each of some texts of one corpus.
{% for name, subset in subsets.items() %}
select {{ name }} as tested_on, sentence from {{ subset }}{{ comma(loop, " union all") }}
{% endfor %}
