-- One row per name that the tagger marked, trimmed to its proper nouns and what lies between:
-- "poor Clerval's" is Clerval.
with numbered as (
    select
        *,
        max(position) filter (where opens_entity) over (partition by sentence order by position) as mention
{% if nouns_have_capitals %}
    from (
        select *, pos = 'NOUN' and lag(pos) over (partition by sentence order by position) in ('DET', 'ADJ', 'ADP') as is_common
        from {{ running }}
    ) as running
{% else %}
    from {{ running }}
{% endif %}
    where entity is not null
),

graded as (
    select
        *,
        -- An adjective may be part of a place or an organization, as in the United States.
        case
            when is_capital and coalesce(pos, 'PROPN') = 'PROPN' then 2
            when is_capital and pos in ('ADJ', 'NOUN', 'NUM') and type is distinct from 'person' then 2
            when is_capital then 1
        end as grade
    from numbered
    left join {{ types }} as types on types.label = upper(entity)
),

bounded as (
    select
        *,
        min(position) filter (where is_core) over whole as opens,
        max(position) filter (where is_core) over whole as closes
    from (
        select *, grade = max(grade) over (partition by sentence, mention) as is_core from graded
    ) as cored
    window whole as (partition by sentence, mention)
)

select string_agg(lowered, ' ' order by position) as lowered, any_value(type) as type
from bounded
where position between opens and closes
group by sentence, mention
having count(*) <= {{ longest }} and max(length(lowered)) > 1 and not bool_or(lowered in (',', ';', '!', '?'))
{% if nouns_have_capitals %}
    and (count(*) > 1 or any_value(is_common) is not true)
{% endif %}
