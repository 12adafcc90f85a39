-- One row per part that has any words. A scrap, such as a title page, is left out of the test:
-- a single use there is a rate that would hide all the others.
select
    side,
    part,
    cast(sum(count) as bigint) as size,
    size * 10 >= median(size) over (partition by side) as is_tested
from {{ part_counts }}
group by side, part
