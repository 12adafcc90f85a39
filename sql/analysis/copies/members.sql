-- One row per distinct shingle of each document that is in a candidate pair.
-- A document has a template if much of it is in many different documents. `crowd` says how many,
-- and a shingle `is_template` if most of that number have it.
with paired as (
    select document from {{ candidates }}
    union
    select earlier as document from {{ candidates }}
),

sets as (
    select document, shingle, min(sentence) as sentence
    from {{ shingles }} as shingles
    semi join paired using (document)
    group by document, shingle
),

-- Exact copies count as one document, so that no number of them makes a template.
contents as (
    select document, row_number() over (partition by bit_xor(shingle) order by document) as turn
    from sets
    group by document
),

repeats as (
    select document from contents where turn > 1
),

frequencies as (
    select shingle, count(distinct document) as documents
    from {{ shingles }} as shingles
    anti join repeats using (document)
    semi join sets using (shingle)
    group by shingle
    having count(distinct document) > 1
),

counted as (
    select document, shingle, sentence, coalesce(documents, 1) as documents
    from sets
    left join frequencies using (shingle)
),

crowds as (
    select document, median(case when documents >= {{ few }} then documents end) as crowd
    from counted
    group by document
    -- What only a few documents have may be a quotation, unless it is most of them.
    having count(case when documents >= {{ few }} then 1 end) > count(*) * 2 / 3
        or count(case when documents >= {{ many }} then 1 end) >= count(*) * {{ threshold }} / 2
)

select document, shingle, sentence, crowd, coalesce(2 * documents > crowd, false) as is_template
from counted
left join crowds using (document)
