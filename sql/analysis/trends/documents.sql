-- One row per document that has a period and a label, with the `work` that is its sample.
-- Its `whole` is what blocks divide: by position its source file or row, and else its period.
select
    document,
    {{ "label" | sql if labels else "''" | sql }} as label,
{% if periods %}
    period,
    place,
{% else %}
    0 as period,
    0 as place,
{% endif %}
    sampled.work,
    min(document) over (partition by {{ ("period" if periods else "own.work") | sql }}{{ (", label" if labels else "") | sql }}) as whole
from {{ works }} as own
inner join {{ sampled }} as sampled using (document)
{% if periods %}
inner join {{ periods }} as periods using (document)
{% endif %}
{% if labels %}
inner join {{ labels }} as labels using (document)
where label is not null
{% endif %}
