-- One row per use of a category, at its first token. A use that lies inside another of the same
-- category does not count, and one that fits two terms takes the weight of the more exact.
with singles as (
    select term, token, min(entry) as entry, arg_min(weight, entry) as weight
    from {{ parts }} as parts
    inner join {{ fitting }} as fitting using (word)
    where size = 1
    group by term, token
){% if has_phrases %},

running as (
    select
        sentence,
        position,
        token,
{% if skips_marks %}
        position - sum(is_punctuation::integer) over (partition by sentence order by position) as place
    from {{ tokens }} as tokens
    inner join {{ spellings }} as spellings using (token)
    qualify not is_punctuation
{% else %}
        position as place
    from {{ tokens }}
{% endif %}
),

-- A phrase is sought where its rarest word stands.
anchors as (
    select entry, arg_min(step, count) as step, arg_min(word, count) as word
    from (
        select entry, step, word, (coalesce(sum(count), 0), step) as count
        from {{ parts }} as parts
        left join {{ fitting }} as fitting using (word)
        left join {{ token_counts }} as token_counts using (token)
        where size > 1
        group by entry, step, word
    )
    group by entry
),

expected as (
    select term, entry, weight, size, sentence, running.place - anchors.step as start, start + parts.step as place, parts.word
    from running
    inner join {{ fitting }} as fitting using (token)
    inner join anchors using (word)
    inner join {{ parts }} as parts using (entry)
),

spans as (
    select term, entry, weight, sentence, min(position) as opens, max(position) as closes
    from expected
    inner join running using (sentence, place)
    semi join {{ fitting }} as fitting using (word, token)
    group by term, entry, weight, size, sentence, start
    having count(*) = size
    union all
    select term, entry, weight, sentence, position, position from {{ tokens }} inner join singles using (token)
)

select term, sentence, opens as position, weight
from spans
qualify closes > coalesce(
    max(closes) over (partition by term, sentence order by opens, closes desc, entry rows between unbounded preceding and 1 preceding),
    0
)
{% else %}


select term, sentence, position, weight from {{ tokens }} inner join singles using (token)
{% endif %}
