-- One row per word of any of the texts' corpora, with an integer to count it by.
-- Editions differ in whether they print "Mr." or "Mr". Where most uses of each spelling lie in samples,
-- or in sides, that keep to it, the two get one id, and the first `is_merged`.
with stopped as (
    select distinct left(word, -1) as bare from {{ spellings }} where word like '%_.' and not is_punctuation
),

uses as (
{% for counts, own in texts %}
    select side, sample, bare, word <> bare as has_stop, count
    from {{ counts }} as counts
    inner join (select token, word, bare from {{ own }} inner join stopped on bare = rtrim(word, '.')) as wanted using (token){{ comma(loop, " union all") }}
{% endfor %}
),

habits as (
    select
        bare,
        sample is null as is_side,
        sum(if(has_stop, count, 0)) as with_stop,
        sum(if(has_stop, 0, count)) as without_stop
    from uses
    group by grouping sets ((bare, side), (bare, side, sample))
),

unsettled as (
    select distinct bare || '.' as word, bare
    from habits
    group by bare, is_side
    having 2 * sum(with_stop) filter (where with_stop >= greatest({{ fewest_uses }}, 4 * without_stop)) > sum(with_stop)
        and 2 * sum(without_stop) filter (where without_stop >= greatest({{ fewest_uses }}, 4 * with_stop)) > sum(without_stop)
)

select
    cast(dense_rank() over (order by coalesce(bare, word)) - 1 + {{ FIRST_WORD }} as integer) as id,
    word,
    bare is not null as is_merged
from (select distinct word from {{ spellings }}) as all_words
left join unsettled using (word)
