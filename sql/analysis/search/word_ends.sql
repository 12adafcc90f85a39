-- One row per match that has a word, from its first word to its last.
select sentence, min(position) as opens, max(position) as closes
from (select sentence, opens, unnest(range(opens, closes + 1)) as position from {{ matches }}) as inside
inner join {{ tokens }} as tokens using (sentence, position)
inner join {{ spellings }} as spellings using (token)
where not is_punctuation
group by sentence, inside.opens
