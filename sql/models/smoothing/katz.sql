-- Katz: a count up to 5 keeps a fraction of itself, after Good and Turing. Larger ones are trusted.
-- One row per seen n-gram, with the count that it keeps. backing_off.sql does the rest.
select
    *,
    count * case count
        when 1 then {{ fraction_1 }}
        when 2 then {{ fraction_2 }}
        when 3 then {{ fraction_3 }}
        when 4 then {{ fraction_4 }}
        when 5 then {{ fraction_5 }}
        else 1e0
    end as kept
from {{ counts }}
inner join {{ histories }} using ({{ history(n) }})
