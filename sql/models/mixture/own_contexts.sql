-- A mixture's contexts, in the ids of one of its models. A symbol has the same id in all.
select context, back, coalesce(own_id, word) as word
from {{ contexts }}
left join {{ own_ids }} on id = word
