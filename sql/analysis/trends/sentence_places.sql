-- One row per sentence. A token's share of the way through its document, or through the whole
-- text, is (earlier + position - 1) / size.
{% set whole = ("partition by document" if by_document else "") | sql %}
select
    sentence,
    document,
    cast(sum(tokens) over ({{ whole }} order by sentence rows unbounded preceding) as bigint) - tokens as earlier,
    cast(sum(tokens) over ({{ whole }}) as bigint) as size
from {{ sentences }}
