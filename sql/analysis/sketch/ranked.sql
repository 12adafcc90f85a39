-- The strongest collocates in each relation, the commonest relation first. Against another text,
-- the strongest in either, from the most like the first text to the least.
with joined as (
{% if against %}
    select
        relation,
        word,
        coalesce(ours.count, 0) as count,
        ours.log_dice,
        coalesce(theirs.count, 0) as count_against,
        theirs.log_dice as log_dice_against
    from {{ collocates }} as ours
    full join {{ against }} as theirs using (relation, word)
{% else %}
    select * from {{ collocates }}
{% endif %}
),

{% set label = ("label, " if by_label else "") | sql %}
{% set uses = ("count + count_against" if against else "count") | sql %}
{% set strength = ("greatest(log_dice, log_dice_against)" if against else "log_dice") | sql %}
weighed as (
    select *, sum({{ uses }}) over (partition by {{ label }}relation) as weight from joined
),

chosen as (
    select * from weighed
    where {{ uses }} >= {{ min_count }}
{% if relations %}
        and relation in ({{ relations }})
{% endif %}
{% if top %}
    qualify row_number() over (partition by {{ label }}relation order by round({{ strength }}, 9) desc, {{ uses }} desc, word) <= {{ top }}
{% endif %}
)

select * exclude (weight) from chosen
order by
{% if by_label %}
    try_cast(label as double),
    label,
{% endif %}
    weight desc,
    relation,
    round({{ ("coalesce(log_dice, 0) - coalesce(log_dice_against, 0)" if against else "log_dice") | sql }}, 9) desc,
    count desc,
    word
