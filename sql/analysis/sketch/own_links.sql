-- One row per link of a sketched token, seen from its side, with the word at the other end.
with both_ways as (
    select relation, sentence, governor_position as position, dependent as word, dependent_position as word_position
    from {{ links }}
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
        governor,
        governor_position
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
)

select * from both_ways
semi join sketched using (sentence, position)
