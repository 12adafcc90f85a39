-- One row per keyword and block of a text that uses it. Blocks are equal, and in reading order.
with uses as (
{% for tokens, token_ids, offsets in texts %}
    select side, word, size, least(earlier + position - 1, size - 1) * {{ blocks }} // size + 1 as block
    from {{ tokens }} as tokens
    inner join (
        select token, word from {{ token_ids }} inner join {{ lexicon }} using (id) semi join {{ keywords }} using (word)
    ) as wanted using (token)
    inner join {{ offsets }} as offsets using (sentence){{ comma(loop, " union all") }}
{% endfor %}
)

select text, word, block, count(*) as count, count(*) * 1e3 * {{ blocks }} / size as per_thousand_tokens
from uses
inner join {{ sides }} as sides using (side)
group by side, text, word, block, size
order by side, word, block
