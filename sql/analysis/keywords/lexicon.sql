-- One row per word of any of the texts' corpora, with an integer to count it by.
-- Editions differ in whether they print "Mr." or "Mr". Where most of one side's uses of a word have
-- a stop and most of another's have none, the two get one id, and the first `is_merged`.
with stopped as (
    select distinct left(word, -1) as bare from {{ spellings }} where word like '%_.' and not is_punctuation
),

uses as (
{% for counts, own in texts %}
    select side, bare, word <> bare as has_stop, count
    from {{ counts }} as counts
    inner join (select token, word, bare from {{ own }} inner join stopped on bare = rtrim(word, '.')) as wanted using (token){{ comma(loop, " union all") }}
{% endfor %}
),

habits as (
    select bare, sum(if(has_stop, count, 0)) / sum(count) as share
    from uses
    group by side, bare
    having sum(count) >= {{ fewest_uses }}
),

unsettled as (
    select bare || '.' as word, bare from habits group by bare having max(share) - min(share) > 0.5
)

select
    cast(dense_rank() over (order by coalesce(bare, word)) - 1 + {{ FIRST_WORD }} as integer) as id,
    word,
    bare is not null as is_merged
from (select distinct word from {{ spellings }}) as all_words
left join unsettled using (word)
