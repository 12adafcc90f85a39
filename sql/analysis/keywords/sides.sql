-- One row per side: its words and tested parts, as a, and those of all the others, as b.
select
    side,
    cast(sum(size) as double) as size_a,
    sum(size_a) over () - size_a as size_b,
    cast(count_if(is_tested) as double) as parts_a,
    sum(parts_a) over () - parts_a as parts_b
from {{ part_sizes }}
group by side
