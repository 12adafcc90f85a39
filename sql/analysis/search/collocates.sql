-- One row per collocate that is seen often enough. Against another text, one per collocate in
-- either, with its `strength` where that is greater. Only counts are known of a word that is not there.
{% if against %}
select
    word,
    coalesce(ours.count, 0) as count,
    ours.* exclude (word, count),
    coalesce(theirs.count, 0) as count_against,
    theirs.log_dice as log_dice_against,
    greatest(ours.{{ measure | sql }}, theirs.{{ measure | sql }}) as strength
from {{ measures }} as ours
full join {{ against }} as theirs using (word)
where coalesce(ours.count, 0) + coalesce(theirs.count, 0) >= {{ min_count }}
{% else %}
select * from {{ measures }}
where count >= {{ min_count }}
{% endif %}
