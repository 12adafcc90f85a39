-- One row per document and block: its tokens, its words, and where it opens and closes.
select
    document,
    block,
    count(*) as tokens,
    count(*) filter (where not is_punctuation) as words,
    min((cast(sentence as bigint) << 32) + position) as opens,
    max((cast(sentence as bigint) << 32) + position) as closes
from {{ placed }}
inner join {{ spellings }} as spellings using (token)
group by document, block
