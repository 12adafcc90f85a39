-- One row per distinct t-test result, with how many n-grams have it. Rare n-grams share a few.
select t, freedom, count(*) as tests
from {{ t_tests }}
where t is not null
group by t, freedom
