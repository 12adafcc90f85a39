-- One row per pair of documents that is worth checking. Each is paired with the first of its bucket
-- and with the one before it, and not with all: a thousand copies would make half a million pairs.
with shared as (
    select bucket, min(document) as first_document
    from {{ buckets }}
    group by bucket
    having count(*) > 1
),

neighbours as (
    select
        document,
        first_document,
        lag(document) over (partition by bucket order by document) as previous_document
    from {{ buckets }} as buckets
    inner join shared using (bucket)
)

select document, first_document as earlier from neighbours where first_document < document
union
select document, previous_document as earlier from neighbours where previous_document < document
