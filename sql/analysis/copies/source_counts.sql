-- One row per document of the first text, with how many of the second share anything with it.
-- Listing the pairs would cost the square of the documents that have one line. So a set of
-- documents is bit masks, and each union of large sets is worked out once.
with holders as (
    select distinct is_ours, fingerprint, document from {{ shared_places }}
{% for ours in our_wordings %}
    union all
    select distinct true, hash(wording, {{ loop.index }}), document from {{ ours }}
    union all
    select distinct false, hash(wording, {{ loop.index }}), document from {{ their_wordings[loop.index0] }}
{% endfor %}
{% if echoes %}
    union all
    select distinct true, hash(against_document), document from {{ echoes }}
    union all
    select distinct false, hash(against_document), against_document from {{ echoes }}
{% endif %}
),

-- The n-grams of one passage are in the same documents, and so have one set.
sets as (
    select fingerprint, bit_xor(hash(document)) as document_set, count(*) > {{ few }} as is_large
    from holders
    where not is_ours
    group by fingerprint
),

masks as (
    select document_set, document // 64 as block, bit_or(1::ubigint << (document % 64)::ubigint) as mask
    from holders
    inner join sets using (fingerprint)
    where not is_ours
    group by document_set, block
),

shared as (
    select distinct document, document_set, is_large
    from holders
    inner join sets using (fingerprint)
    where is_ours
),

mixes as (
    select document, bit_xor(if(is_large, hash(document_set), 0)) as mix from shared group by document
),

in_large as (
    select mix, block, bit_or(mask) as mask
    from (select distinct mix, document_set from shared inner join mixes using (document) where is_large)
    inner join masks using (document_set)
    group by mix, block
),

in_small as (
    select document, block, bit_or(mask) as mask
    from (
        select document, block, mask from shared inner join masks using (document_set) where not is_large
{% if is_self %}
        -- Each document is counted as its own source, and then taken off.
        union all
        select document, document // 64, 1::ubigint << (document % 64)::ubigint from mixes
{% endif %}
    )
    group by document, block
),

counts as (
    select document, documents
    from mixes
    inner join (select mix, sum(bit_count(mask)) as documents from in_large group by mix) using (mix)
    union all
    select document, bit_count(in_small.mask & ~coalesce(in_large.mask, 0))
    from in_small
    inner join mixes using (document)
    left join in_large using (mix, block)
)

select document, cast(sum(documents) - {{ 1 if is_self else 0 }} as bigint) as against_documents
from counts
group by document
