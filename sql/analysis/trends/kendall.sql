-- One row per word: Kendall's tau-b between the period and its rate, and a test of it.
-- The score is the pairs of samples in which the later has the higher rate, less the opposite.
-- Pairs in which one sample lacks the word add up to its samples' `lead`. Any other pair first
-- differs at one bit of `step`, so each bit takes one ranking, and no pair is ever listed.
with by_bit as (
    select
        word,
        (step >> bit) & 1 as is_later,
        rank() over by_rate - 1 - (count(*) over (partition by word, bit, step >> (bit + 1)) - count(*) over by_rate) as lead
    from {{ word_rates }}
    cross join (select unnest(range(cast(ceil(log2(count(distinct place))) as integer))) as bit from {{ samples }}) as bits
    window by_rate as (partition by word, bit, step >> (bit + 1) order by rate)
),

among_users as (
    select word, sum(lead * is_later) as score from by_bit group by word
),

whole as (
    select
        sum(t) as n,
        n * (n - 1) as pairs,
        sum(t * (t - 1)) as x_pairs,
        sum(t * (t - 1) * (t - 2)) as x_triples,
        sum(t * (t - 1) * (2 * t + 5)) as x_spread
    from (select cast(count(*) as double) as t from {{ samples }} group by place) as ties
),

tied as (
    select word, cast(count(*) as double) as t, sum(count) as count, sum(lead) as lead from {{ word_rates }} group by word, rate
),

with_zeros as (
    select * from tied
    union all
    select word, any_value(n) - sum(t), 0, 0 from tied cross join whole group by word
),

by_word as (
    select
        word,
        cast(sum(count) as bigint) as count,
        sum(lead) as lead,
        sum(t * (t - 1)) as y_pairs,
        sum(t * (t - 1) * (t - 2)) as y_triples,
        sum(t * (t - 1) * (2 * t + 5)) as y_spread
    from with_zeros
    group by word
),

scores as (
    select
        word,
        count,
        2 * (lead + score) / sqrt((pairs - x_pairs) * (pairs - y_pairs)) as tau,
        (pairs * (2 * n + 5) - x_spread - y_spread) / 18
            + x_pairs * y_pairs / (2 * pairs)
            + x_triples * y_triples / (9 * pairs * (n - 2)) as variance,
        abs(lead + score) / sqrt(2 * variance) as root
    from by_word
    inner join among_users using (word)
    cross join whole
    where y_pairs < pairs
)

select word as term, count, tau, {{ erfc("root") }} as p_value from scores
