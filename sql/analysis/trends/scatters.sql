-- One row per term and period: its count, and how much more its samples vary than chance would
-- have them. `scatter` is the count's variance, from each sample's distance from the period's rate.
with periods as (
    select period, place, count(*) as samples, cast(sum(words) as bigint) as words
    from {{ samples }}
    group by period, place
),

used as (
    select term, period, document, sample from {{ uses }} inner join {{ samples }} as samples using (sample)
),

counts as (
    select term, period, count(*) as count, count(distinct document) as documents, count(distinct sample) as using_samples
    from used
    group by term, period
),

-- Every sample adds (count - rate * words)^2 / (1 - its share of the words). Multiplied out, only
-- `weights` needs the samples that have no use.
weighted as (
    select sample, period, own.words, 1 / nullif(1 - own.words / periods.words, 0) as weight
    from {{ samples }} as own
    inner join periods using (period)
),

weights as (
    select period, sum(weight * words * words) as of_words from weighted group by period
),

products as (
    select term, period, sum(weight * count * count) as of_counts, sum(weight * count * words) as of_both
    from (select term, sample, count(*) as count from used group by term, sample) as by_sample
    inner join weighted using (sample)
    group by term, period
)

select
    term,
    period,
    place,
    samples,
    words,
    coalesce(counts.count, 0) as count,
    coalesce(documents, 0) as documents,
    if(samples > 1, coalesce(using_samples, 0), 0) as using_samples,
    of_counts - 2 * counts.count / words * of_both + pow(counts.count / words, 2) * of_words as scatter
from (select unnest(range({{ terms }})) as term) as terms
cross join periods
inner join weights using (period)
left join counts using (term, period)
left join products using (term, period)
