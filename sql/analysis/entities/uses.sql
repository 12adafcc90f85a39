-- One row per place where a sought spelling stands, whether or not the tagger marked it.
-- It needs a capital, unless it is an alias that was listed without one.
with openings as (
    select split_part(spelt, ' ', 1) as spelt, max(len(string_split(spelt, ' '))) as longest
    from {{ sought }}
    group by all
),

reached as (
    select
        sentence,
        position as opens,
        is_capital as opens_with_capital,
        unnest(range(position, position + longest)) as closes
    from {{ running }}
    inner join openings using (spelt)
),

runs as (
    select
        reached.*,
        string_agg(spelt, ' ') over so_far as spelt,
        string_agg(written, ' ') over so_far as written
    from reached
    inner join {{ running }} as own on own.sentence = reached.sentence and own.position = closes
    window so_far as (partition by reached.sentence, opens order by closes)
),

found as (
    select sentence, opens, closes, spelt, written, marked, alias_of
    from runs
    inner join {{ sought }} as sought using (spelt)
    where may_be_small or opens_with_capital
)

-- A word that the tagger took for a name once in many uses is a slip.
select * from found
qualify alias_of is not null or marked >= {{ least_share }} * count(*) over (partition by spelt)
