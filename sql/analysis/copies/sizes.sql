-- One row per document that is in a candidate pair. `own` counts its shingles outside its template.
-- It `has_own_text` if those are more than one changed word makes, or are much of one sentence or
-- paragraph, as a short question is.
with by_sentence as (
    select
        document,
        sentence,
        max(crowd) as crowd,
        bit_xor(case when is_template then shingle else 0 end) as template,
        count(*) as shingles,
        count(case when not is_template then 1 end) as own
    from {{ members }}
    group by document, sentence
),

by_paragraph as (
    select
        by_sentence.document,
        max(crowd) as crowd,
        bit_xor(template) as template,
        sum(shingles) as shingles,
        sum(own) as own,
        bool_or(own > 1 and 2 * own > shingles) as has_own_sentence
    from by_sentence
    inner join {{ sentences }} as sentences using (sentence)
    group by by_sentence.document, paragraph
)

select
    document,
    max(crowd) as crowd,
    bit_xor(template) as template,
    cast(sum(shingles) as bigint) as shingles,
    cast(sum(own) as bigint) as own,
    sum(own) > {{ n }} or bool_or(has_own_sentence) or (count(*) > 1 and bool_or(10 * own > shingles))
        as has_own_text
from by_paragraph
group by document
