-- One row per place where a name or an alias stands, whether or not the tagger marked it there.
-- It needs a capital, unless it is an alias that was listed without one.
with tagged as (
    select lowered, count(type) as marked
    from {{ mentions }}
    group by lowered
    -- A word that the tagger more often calls something else, such as a date, is no name.
    having 2 * count(type) > count(*)
),

sought as (
    select lowered, coalesce(marked, 0) as marked, alias_of, coalesce(may_be_small, false) as may_be_small
    from tagged
    full join {{ aliases }} as aliases using (lowered)
),

openings as (
    select split_part(lowered, ' ', 1) as lowered, max(len(string_split(lowered, ' '))) as longest
    from sought
    group by all
),

reached as (
    select
        sentence,
        position as opens,
        is_capital as opens_with_capital,
        unnest(range(position, position + longest)) as closes
    from {{ running }}
    inner join openings using (lowered)
),

runs as (
    select
        reached.*,
        string_agg(lowered, ' ') over so_far as lowered,
        string_agg(written, ' ') over so_far as written
    from reached
    inner join {{ running }} as own on own.sentence = reached.sentence and own.position = closes
    window so_far as (partition by reached.sentence, opens order by closes)
),

found as (
    select sentence, opens, closes, lowered, written, marked, alias_of
    from runs
    inner join sought using (lowered)
    where may_be_small or opens_with_capital
)

-- A word that the tagger took for a name once in many uses is a slip.
select * from found
qualify alias_of is not null or marked >= {{ least_share }} * count(*) over (partition by lowered)
