-- One row per n-gram and part that has it, with its rate there if the part is tested.
select {{ words(n) }}, side, count, size, if(is_tested, count / size, null) as rate
from {{ part_counts }}
inner join {{ part_sizes }} as part_sizes using (side, part)
where w1 is not null
