-- One row per term, group and period: the total weight of its uses, and two variances of that.
-- `chance` is what independent uses would give, and `scatter` what the samples show.
with samples as (
    select
        label,
        period,
        sample,
        sum(scale * words) / sum(sum(scale * words)) over (partition by label, period) as share
    from {{ pieces }}
    group by label, period, sample
),

-- A long sample pulls the period's rate towards its own, so its distance from that is enlarged.
weighted as (
    select
        *,
        if(count(*) over cell > 1, 1 / greatest(1 - 2 * share + sum(share * share) over cell, 1e-12), null) as enlarged
    from samples
    window cell as (partition by label, period)
),

cells as (
    select * from (
        select label, period, place, cast(sum(words) as bigint) as words, sum(scale * scale * words) / sum(words) as unevenness
        from {{ pieces }}
        group by label, period, place
    ) as sizes
    inner join (
        select label, period, count(*) as samples, 1 / sum(share * share) as even_samples, sum(enlarged * share * share) as of_shares
        from weighted
        group by label, period
    ) as spreads using (label, period)
),

used as (
    select * from {{ uses }} as uses inner join {{ pieces }} as pieces using (document{{ (", block" if has_blocks else "") | sql }})
),

counts as (
    select
        term,
        label,
        period,
        sum(uses) as uses,
        sum(total) as count,
        sum(squares) as squares,
        sum(scale * total) as total,
        sum(scale * squares) as scaled_squares,
        count(distinct document) as documents,
        count(distinct sample) as using_samples
    from used
    group by term, label, period
),

-- Every sample adds (its total - its share of the period's)^2, enlarged. Multiplied out, only
-- `of_shares` needs the samples that have no use.
products as (
    select term, label, period, sum(enlarged * total * total) as of_totals, sum(enlarged * total * share) as of_both
    from (select term, label, period, sample, sum(scale * total) as total from used group by term, label, period, sample) as by_sample
    inner join weighted using (label, period, sample)
    group by term, label, period
)

select
    term,
    cells.* exclude (of_shares),
    cast(coalesce(uses, 0) as bigint) as uses,
    coalesce(counts.count, 0) as count,
    coalesce(counts.total, 0) as total,
    squares,
    coalesce(documents, 0) as documents,
    if(samples > 1, coalesce(using_samples, 0), 0) as using_samples,
    unevenness * scaled_squares as chance,
    of_totals - 2 * counts.total * of_both + counts.total * counts.total * of_shares as scatter
from (select unnest(range({{ terms }})) as term) as terms
cross join cells
left join counts using (term, label, period)
left join products using (term, label, period)
