-- One row per sentence, with the tokens before it in its `whole`, and the size of that.
select
    sentence,
    document,
    tokens,
    cast(sum(tokens) over (partition by whole order by sentence rows unbounded preceding) as bigint) - tokens as earlier,
    cast(sum(tokens) over (partition by whole) as bigint) as size
from (
{% if wholes %}
    select sentence, document, tokens, whole from {{ sentences }} inner join {{ wholes }} as wholes using (document)
{% else %}
    select sentence, document, tokens, document as whole from {{ sentences }}
{% endif %}
)
where tokens > 0
