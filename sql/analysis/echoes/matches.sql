-- One row per candidate whose two words are the same. A match with no other in line with it, next
-- to it or one word away, is taken for chance.
select
    hash(candidates.document, against_document) as chain,
    candidates.*,
    ours.word,
    ours.sentence,
    ours.position,
    theirs.sentence as against_sentence,
    theirs.position as against_position
from {{ candidates }} as candidates
inner join {{ ours }} as ours on ours.place = candidates.place
-- As an inner join, DuckDB might pair all the uses of each word first.
left join {{ theirs }} as theirs on theirs.place = candidates.place + shift
where coalesce(
    ours.word = theirs.word and ours.document = candidates.document and theirs.document = against_document,
    false
)
window in_line as (partition by shift, candidates.document, against_document order by candidates.place)
qualify candidates.place - lag(candidates.place) over in_line <= 2
    or lead(candidates.place) over in_line - candidates.place <= 2
