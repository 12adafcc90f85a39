-- One row per relation of a word and collocate in it, seen from the word's side.
-- logDice is Rychlý's (2008), as word sketches use it: the count against the word's links in that
-- relation, and the collocate's in any.
{% set label = ("label, " if labels else "") | sql %}
with own as (
    select {{ label }}relation, word, count(*) as count, sum(count(*)) over (partition by {{ label }}relation) as in_relation
    from {{ own_links }} as own_links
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
