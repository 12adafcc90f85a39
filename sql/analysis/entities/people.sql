-- One row per spelling that the text treats as a person's, whatever the tagger called it: it follows
-- a title ("M. de Villefort"), or it speaks ("…,” said Franz", "Franz replied").
with places as (
    select lowered, sentence, opens, unnest([-2, -1, 1]) as step, if(step < 0, opens, closes) + step as position
    from {{ uses }}
),

contexts as (
    select
        places.lowered,
        max(near.lowered) filter (where step = -2) as earlier,
        max(near.lowered) filter (where step = -1) as previous,
        max(near.lowered) filter (where step = 1) as following
    from places
    left join {{ running }} as near using (sentence, position)
    group by places.lowered, sentence, opens
),

cues as (
    select
        lowered,
        previous in ({{ honorifics }})
        or (earlier in ({{ honorifics }}) and previous in ({{ name_particles }}))
        or (previous in ({{ saying + replying }}) and not regexp_matches(coalesce(earlier, ''), '\pL'))
        -- Companies and countries also "say" things.
        or following in ({{ replying }}) as is_cue
    from contexts
)

select lowered
from cues
group by lowered
having split_part(lowered, ' ', 1) in ({{ honorifics }}) or count(*) filter (where is_cue) >= greatest(2, {{ least_share }} * count(*))
