-- One row per held-out sentence of each of some texts of one corpus.
{% for name, selection in selections.items() %}
select {{ name }} as tested_on, sentence from {{ selection }}{{ comma(loop, " union all") }}
{% endfor %}
