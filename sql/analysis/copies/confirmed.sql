-- One row per pair of copies. `similarity` is the Jaccard index: the shingles that both documents
-- have, over those that either has.
with possible as (
    select
        pairs.document,
        pairs.earlier,
        ours.shingles + theirs.shingles as in_each,
        ours.own + theirs.own as own_in_each,
        case when ours.template = theirs.template then ours.shingles - ours.own else 0 end as known_in_both,
        coalesce(
            ours.has_own_text and (ours.crowd >= {{ many }} or ours.crowd > 0 and theirs.has_own_text),
            false
        ) as fills_template
    from {{ pairs }} as pairs
    inner join {{ sizes }} as ours on ours.document = pairs.document
    inner join {{ sizes }} as theirs on theirs.document = pairs.earlier
    -- The smaller set over the larger is the most that the index can be.
    where least(ours.shingles, theirs.shingles) / greatest(ours.shingles, theirs.shingles) >= {{ threshold }}
),

-- A template that both have whole is not looked up again for each pair.
sought as (
    select document, earlier, shingle, is_template
    from {{ members }} as members
    inner join possible using (document)
    where not is_template
    union all
    select document, earlier, shingle, is_template
    from {{ members }} as members
    inner join possible using (document)
    where is_template and known_in_both = 0
),

-- DuckDB may reorder inner joins, and pair all the documents that have a shingle first. That costs
-- the square of the copies, so this join is an outer one.
shared as (
    select
        sought.document,
        earlier,
        count(theirs.shingle) as found,
        count(case when not (sought.is_template or theirs.is_template) then 1 end) as own_found
    from sought
    left join {{ members }} as theirs on theirs.document = sought.earlier and theirs.shingle = sought.shingle
    group by sought.document, earlier
),

counted as (
    select possible.*, known_in_both + coalesce(found, 0) as in_both, coalesce(own_found, 0) as own_in_both
    from possible
    left join shared using (document, earlier)
),

measured as (
    select
        *,
        in_both / (in_each - in_both) as similarity,
        in_each - 2 * in_both as in_one,
        own_in_each - 2 * own_in_both as own_in_one
    from counted
)

-- Two documents that fill a template must also be alike without it.
select document, earlier, similarity
from measured
where similarity >= {{ threshold }} and (
    not fills_template
    or own_in_both >= {{ threshold }} * (own_in_each - own_in_both)
    -- They differ in one word at most, and share most of their own text.
    or (in_one <= 2 * {{ n }} and own_in_both >= own_in_one)
    -- They are edited copies. An edit removes about as many of the template's shingles as it adds.
    or 2 * own_in_one <= 3 * (in_one - own_in_one)
)
