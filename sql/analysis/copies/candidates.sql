-- One row per pair of documents that is worth checking. Each is paired with the first of its bucket
-- and with the one before it, and not with all: a thousand copies would make half a million pairs.
with shared as (
    select bucket, min(document) as first_document, count(*) as documents
    from {{ buckets }}
    group by bucket
    having count(*) > 1
),

neighbours as (
    select
        document,
        documents,
        first_document,
        lag(document) over (partition by bucket order by document) as previous_document
    from {{ buckets }} as buckets
    inner join shared using (bucket)
),

proposed as (
    select document, first_document as earlier, documents from neighbours where first_document < document
    union all
    select document, previous_document, documents from neighbours where previous_document > first_document
)

-- The fewer documents a bucket has, the more it says. Whole numbers add up alike on any engine.
select document, earlier, cast(sum(1000000000 // documents) as bigint) as evidence
from proposed
group by document, earlier
