-- Some of the matches, or of each group's, drawn in a seeded order.
{% set order %}order by md5(concat_ws(':', {{ seed }}, sentence, opens)), closes{% endset %}
select * from {{ matches }}
{% if by_label %}
qualify row_number() over (partition by label {{ order | sql }}) <= {{ size }}
{% else %}
{{ order | sql }}
limit {{ size }}
{% endif %}
