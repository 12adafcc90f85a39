-- One row per third of the scored records, best first, with the highest score in it.
-- A record's bucket is the first that its score does not exceed, so equal scores stay together.
with thirds as (
    select score, ntile(3) over (order by score) as third
    from {{ scores }}
    where score is not null
)

select third, max(score) as highest from thirds group by third order by third
