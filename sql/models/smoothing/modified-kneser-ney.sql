-- Modified Kneser-Ney: as kneser-ney.sql, but an n-gram gives up one of three discounts, by its
-- number of continuations, and its history hands down their sum.
-- One row per seen n-gram: p = share + handed_down * (p one order down).
select
    *,
    (
        continuations
        - case continuations when 1 then {{ discount_1 }} when 2 then {{ discount_2 }} else {{ discount_3 }} end
    ) / history_count as share,
    (
        {{ discount_1 }} * followers_once
        + {{ discount_2 }} * followers_twice
        + {{ discount_3 }} * (followers - followers_once - followers_twice)
    ) / history_count as handed_down
from {{ counts }}
inner join {{ histories }} using ({{ history(n) }})
