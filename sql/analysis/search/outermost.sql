-- The spans that lie inside no other.
select * from {{ spans }}
qualify closes > coalesce(
    max(closes) over (partition by {{ within | sql }} order by opens, closes desc rows between unbounded preceding and 1 preceding),
    0
)
