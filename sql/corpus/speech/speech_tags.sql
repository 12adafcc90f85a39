-- One row per token of a French speech tag, which no mark sets off: "Oui, dit-il, je viens."
-- It runs from a verb of saying that follows a stop or a comma to the next of those.
with words as (
    select
        sentence,
        position,
        word,
        regexp_matches(word, '^[,;:.!?…»”"]+$') as is_stop,
        count_if(is_stop) over (partition by sentence order by position) as clause
    from {{ tokens }}
    inner join {{ vocabulary }} as vocabulary using (token)
)

select sentence, unnest(list(position)) as position
from words
where not is_stop and clause > 0
group by sentence, clause
having regexp_matches(string_agg(word, ' ' order by position), {{ opening }})
