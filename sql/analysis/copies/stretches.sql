-- One row per shared n-gram of one of the texts. Those that follow one another have one `stretch`.
select * exclude (is_ours), place - row_number() over (order by place) as stretch
from {{ places }}
where is_ours = {{ is_ours }}
