-- One row per n-gram and part that has it, with its rate there.
select {{ words(n) }}, side, count, size, count / size as rate
from {{ part_counts }}
inner join {{ part_sizes }} as part_sizes using (side, part)
where w1 is not null
