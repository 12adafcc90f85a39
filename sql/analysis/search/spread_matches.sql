-- One row per match that is shown: the middle one of each of a few equal runs of a phrase's uses.
with numbered as (
    select
        *,
        row_number() over (partition by phrase order by sentence, opens) as place,
        count(*) over (partition by phrase) as uses
    from {{ matches }}
    inner join {{ phrases }} using (value)
)

select value, uses, sentence, opens, last_sentence, closes, row_number() over (order by phrase, place) as line
from numbered
where (2 * place * {{ most }} + uses) // (2 * uses) > (2 * (place - 1) * {{ most }} + uses) // (2 * uses)
