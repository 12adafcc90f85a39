-- One row per context and word that the caches hold. back = 1 is the last of them.
select context, row_number() over (partition by context order by read.back) as back, word
from {{ contexts }} as read
where word not in ({{ skipped }})
qualify row_number() over (partition by context order by read.back) <= {{ reach }}
