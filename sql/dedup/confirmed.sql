-- One row per pair that reaches the threshold. `similarity` is the Jaccard index: the shingles that
-- both documents have, over those that either has.
with paired as (
    select document from {{ pairs }}
    union
    select earlier as document from {{ pairs }}
),

members as (
    select distinct document, shingle
    from {{ shingles }} as shingles
    semi join paired using (document)
),

sizes as (
    select document, count(*) as shingles from members group by document
),

-- The smaller set over the larger is the most that the index can be.
possible as (
    select pairs.document, pairs.earlier, ours.shingles + theirs.shingles as in_each
    from {{ pairs }} as pairs
    inner join sizes as ours on ours.document = pairs.document
    inner join sizes as theirs on theirs.document = pairs.earlier
    where least(ours.shingles, theirs.shingles) / greatest(ours.shingles, theirs.shingles) >= {{ threshold }}
),

sought as (
    select document, earlier, in_each, shingle
    from members
    inner join possible using (document)
),

measured as (
    select sought.document, earlier, count(*) / (in_each - count(*)) as similarity
    from sought
    inner join members as theirs on theirs.document = sought.earlier and theirs.shingle = sought.shingle
    group by sought.document, earlier, in_each
)

select document, earlier, similarity from measured where similarity >= {{ threshold }}
