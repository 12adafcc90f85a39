-- One row per item and run of n characters within a word. In a run of several, _ marks a word's edge.
with padded as (
    select distinct word, {{ ("'_' || word || '_'" if n > 1 else "word") | sql }} as letters from {{ words }}
),

runs as (
    select word, substr(letters, start, {{ n }}) as run
    from padded, generate_series(1, length(letters) - {{ n }} + 1) as starts (start)
)

select item, run as word, cast(sum(count) as bigint) as count
from {{ words }}
inner join runs using (word)
group by item, run
