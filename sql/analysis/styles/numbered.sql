-- One row per document, with the item that it is or belongs to. With several texts, or groups, the
-- items count from 1; otherwise each is its document's number.
select
    *,
{% if by_group %}
    dense_rank() over (order by try_cast(group_name as double), group_name) as item
{% elif several %}
    row_number() over (order by text_number, document) as item
{% else %}
    document as item
{% endif %}
from {{ documents }}
