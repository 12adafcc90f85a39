-- The same rows, each with the sample that it is in: a document, or a block of one or of the text.
select
    own.*,
    document,
{% if blocks > 1 %}
    least(earlier + position - 1, size - 1) as passed,
    passed / size as share,
    {{ ("document * " ~ blocks ~ " + " if by_document else "") | sql }}passed * {{ blocks }} // size as sample
{% else %}
    document as sample
{% endif %}
from {{ rows }} as own
inner join {{ places }} as places using (sentence)
