-- One row per spelling to look for: a name that the tagger marked, or an alias.
-- A word that it more often calls something else, such as a language or a date, is no name.
with marked as (
    select spelt, count(type) as marked
    from {{ mentions }}
    group by spelt
    having 2 * count(type) > count(*)
)

select spelt, coalesce(marked, 0) as marked, alias_of, coalesce(may_be_small, false) as may_be_small
from marked
full join {{ aliases }} as aliases using (spelt)
