-- One row per relation of a word and collocate in it, seen from the word's side.
-- logDice is Rychlý's (2008), as word sketches use it: the count against the word's links in that
-- relation, and the collocate's in any.
{% set label = ("label, " if labels else "") | sql %}
with both_ways as (
    select relation, sentence, governor_position as position, dependent as word from {{ links }}
    union all
    select
        case
            when relation = 'and/or' then relation
            when relation = 'modifier' then 'modifies'
            when relation = 'noun_modifier' then 'modifies_noun'
            when starts_with(relation, 'prep_') then 'after_' || relation[6:]
            else relation || '_of'
        end,
        sentence,
        dependent_position,
        governor
    from {{ links }}
),

sketched as (
    select sentence, position from {{ nodes }}
    where true
{% if word is not none %}
        and word = {{ word }}
{% endif %}
{% if pos %}
        and pos = {{ pos }}
{% endif %}
),

own as (
    select {{ label }}relation, word, count(*) as count, sum(count(*)) over (partition by {{ label }}relation) as in_relation
    from both_ways
    semi join sketched using (sentence, position)
{% if labels %}
    inner join {{ sentences }} as sentences using (sentence)
    inner join {{ labels }} as labels using (document)
{% endif %}
    group by {{ label }}relation, word
),

frequencies as (
    select {{ label }}word, sum(count) as frequency
    from {{ link_counts }} as link_counts
{% if labels %}
    inner join {{ labels }} as labels using (document)
{% endif %}
    group by all
)

select {{ label }}relation, word, count, 14 + log2(2 * count / (in_relation + frequency)) as log_dice
from own
inner join frequencies using ({{ label }}word)
