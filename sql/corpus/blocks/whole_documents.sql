-- One row per document, as a single block: its tokens and its words.
select document, 0 as block, tokens, tokens - coalesce(marks, 0) as words
from {{ outline }} as outline
left join (
    select document, cast(sum(count) as bigint) as marks
    from {{ counts }}
    where token in (select token from {{ spellings }} where is_punctuation)
    group by document
) as marks using (document)
