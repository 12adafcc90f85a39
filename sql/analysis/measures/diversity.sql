-- One row per document or group: its distinct words, and two measures of how varied they are.
-- Both need only each word's gaps: how far it is from the same word before it, and after it.
{% set window, far = 500, 2 ** 22 %}
{# MTLD reads on until 28% of the words so far are repeats, counts a factor, and starts afresh.
   Its state is one number, which is thrice as fast as three: 22 bits of words, 22 of repeats, and
   then the factors. #}
{% set one_field, open_factor = far - 1, far * far - 1 %}
{% macro read(state) %}
list_reduce(gaps, lambda state, gap: case
            when gap > (state & {{ one_field }}) then state + 1
            when 25 * ((state >> 22 & {{ one_field }}) + 1) < 7 * ((state & {{ one_field }}) + 1) then state + {{ far }} + 1
            else (state | {{ open_factor }}) + 1
        end, {{ state | sql }})
{%- endmacro %}
with sizes as (
    select
        unit,
        count(*) as words,
        min(number) - 1 as earlier,
        least(words, {{ window }}) as width,
        words - width + 1 as windows,
        least(greatest(words // 500, {{ stretch }}), {{ 2 ** 19 }}) as stretch_words
    from {{ running }}
    group by unit
),

-- Sorted by word and number, a word's uses are neighbours. A gap that leaves its unit is too long to matter.
gaps as (
    select
        unit,
        key & {{ 2 ** 40 - 1 }} as number,
        coalesce(key - lag(key) over by_word, {{ 2 ** 40 }}) as back,
        coalesce(lead(key) over by_word - key, {{ 2 ** 40 }}) as ahead
    from (select unit, (cast(type as bigint) << 40) + number as key from {{ running }})
    window by_word as (order by key)
),

-- A word is new to each window that has it, and starts after its last use.
-- A stretch lists its words' gaps, each packed in one number behind its place, which sorts them.
stretches as (
    select
        unit,
        (place - 1) // stretch_words as stretch,
        count(*) filter (where back >= place) as types,
        sum(greatest(least(place, windows) - greatest(place - least(back, width), 0), 0)) as new_to_windows,
        list_sort(list(
            (((place - 1) % stretch_words) << 44) + (least(back, {{ one_field }}) << 22) + least(ahead, {{ one_field }})
        )) as both_gaps
    from (select *, number - earlier as place from gaps inner join sizes using (unit))
    group by unit, stretch
),

directed as materialized (
    select unit, true as is_forward, stretch, [each >> 22 & {{ one_field }} for each in both_gaps] as gaps from stretches
    union all
    select unit, false, -stretch, [each & {{ one_field }} for each in list_reverse(both_gaps)] from stretches
),

-- All stretches are read at once. One is read again if the one before it left another state than
-- it opened with. Two readings soon end a factor at the same word, so few rounds are needed.
read_through as (
    with recursive readings (unit, is_forward, stretch, opening, closing) using key (unit, is_forward, stretch) as (
        select unit, is_forward, stretch, cast(0 as bigint), {{ read("cast(0 as bigint)") | sql }}
        from directed
        union all
        select unit, is_forward, stretch, carried, {{ read("carried") | sql }}
        from (select unit, is_forward, stretch + 1 as stretch, closing & {{ open_factor }} as carried from readings) as earlier
        inner join recurring.readings as own using (unit, is_forward, stretch)
        inner join directed using (unit, is_forward, stretch)
        where carried <> own.opening
    )

    select unit, sum(closing >> 44) as whole, arg_max(closing, stretch) as last from readings group by unit, is_forward
),

-- The words left over are part of a factor. A text with no repeat is one factor.
factors as (
    select unit, whole + (last >> 22 & {{ one_field }}) / greatest(last & {{ one_field }}, 1) / 0.28 as factors
    from read_through
)

select unit, types, new_to_windows / windows / width as mattr, words * per_factor as mtld
from sizes
inner join (
    select unit, cast(sum(types) as bigint) as types, sum(new_to_windows) as new_to_windows from stretches group by unit
) as counted using (unit)
inner join (select unit, avg(1 / if(factors = 0, 1, factors)) as per_factor from factors group by unit) as averaged using (unit)
