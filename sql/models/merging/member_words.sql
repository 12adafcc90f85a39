-- One row per word and symbol of a mixture: how an n-gram model inside one of its members reads it.
-- A member shares p(<UNK>) equally among <UNK> and the words that only the others know.
select
    mixture.id,
    coalesce(member.own_id, {{ UNK }}) as own_id,
    coalesce(member.part, 0) / case when mixture.own_id = {{ UNK }} then {{ sharers }} else 1 end as part
from {{ own_ids }} as mixture
left join {{ words }} as member on member.id = mixture.own_id
