-- One row per prediction, in reading order. `opens` marks those that a network starts afresh at.
select
    sentence,
    position,
    word,
{% if by_document %}
    coalesce(lag(document) over reading <> document, true) as opens,
    coalesce(lag(document) over reading = document and lag(sentence) over reading < sentence - 1, false) as follows_gap
{% else %}
    coalesce(lag(word) over reading = {{ EOS }}, true) as opens,
    false as follows_gap
{% endif %}
from {{ predictions }} as predictions
inner join {{ sentences }} as sentences using (sentence)
window reading as (order by sentence, position)
order by sentence, position
