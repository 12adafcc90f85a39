-- One row per keyword and block of a text that uses it. Blocks are equal, and in reading order.
select
    word,
    least(earlier + position - 1, {{ size - 1 }}) * {{ blocks }} // {{ size }} + 1 as block,
    count(*) as count,
    count(*) * 1e3 * {{ blocks }} / {{ size }} as per_thousand_tokens
from {{ tokens }}
inner join (select token, word from {{ spellings }} semi join {{ keywords }} using (word)) using (token)
inner join {{ offsets }} using (sentence)
group by word, block
