-- One row per band of a document's MinHash signature, with the bucket that it falls in.
-- One permutation serves for all (Li, Owen and Zhang, 2012): shingles are divided into bins, and each
-- bin keeps its least. Two documents agree in a bin with a chance equal to their similarity, and
-- share a bucket if they agree in all the bins of a band.
with binned as (
    select document, shingle, shingle % {{ bands }} as band, (shingle >> 16) % {{ bins }} as bin
    from {{ shingles }}
)

select
    document,
{% for k in range(bins) %}
    {{ "+ " | sql if k else "" | sql }}coalesce(min(case when bin = {{ k }} then shingle end), 0)
{% endfor %}
    as bucket
from binned
group by document, band

union all

-- Exact copies get a bucket of their own, where no crowd of near copies can hide them.
select document, -bit_xor(shingle) as bucket
from {{ shingles }}
group by document
