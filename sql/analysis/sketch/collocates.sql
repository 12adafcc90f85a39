-- One row per relation of a word and collocate in it, seen from the word's side.
-- logDice is Rychlý's (2008), as word sketches use it: the count against the word's links in that
-- relation, and the collocate's in any.
with both_ways as (
    select relation, governor as node, governor_pos as node_pos, dependent as word from {{ links }}
    union all
    select
        case
            when relation = 'and/or' then relation
            when relation = 'modifier' then 'modifies'
            when relation = 'noun_modifier' then 'modifies_noun'
            when starts_with(relation, 'prep_') then 'after_' || relation[6:]
            else relation || '_of'
        end,
        dependent,
        dependent_pos,
        governor
    from {{ links }}
),

own as (
    select relation, word, count(*) as count, sum(count(*)) over (partition by relation) as in_relation
    from both_ways
    where node = {{ word }}
{% if pos %}
        and node_pos = {{ pos }}
{% endif %}
    group by relation, word
)

select relation, word, count, 14 + log2(2 * count / (in_relation + frequency)) as log_dice
from own
inner join (select word, count(*) as frequency from both_ways group by word) as frequencies using (word)
