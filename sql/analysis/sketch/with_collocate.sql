-- One row per link with a word in a relation, from the first of its two ends to the last.
select
    sentence,
    least(position, word_position) as opens,
    sentence as last_sentence,
    greatest(position, word_position) as closes
from {{ own_links }}
where relation = {{ name }} and word = {{ word }}
