-- One row per time that a word is in a node's window, from the first of the two to the last.
with numbered as (
    select sentence, position, row_number() over (partition by sentence order by position) as number
    from {{ words }}
),

seen as (
    select sentence, position, opens, closes, is_left, unnest(ids) as token, generate_subscripts(ids, 1) as distance
    from {{ node_windows }}
)

select
    seen.sentence,
    least(opens, collocate.position) as opens,
    seen.sentence as last_sentence,
    greatest(closes, collocate.position) as closes
from seen
inner join numbered as node on node.sentence = seen.sentence and node.position = seen.position
inner join numbered as collocate
    on collocate.sentence = seen.sentence and collocate.number = node.number + if(is_left, -distance, distance)
where token in (select token from {{ spellings }} where word = {{ word }})
