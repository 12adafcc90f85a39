-- One row per word that can fill a slot of a phrase. Slots count from 0.
select phrase, size, slot, id
from {{ sought }} as sought
inner join {{ alphabet }} using (word)
where pattern is null
union
select phrase, size, slot, id
from (select * from {{ sought }} where pattern is not null) as wild
inner join {{ alphabet }} as alphabet
    on regexp_full_match(alphabet.word, pattern) or regexp_full_match(inflected, pattern)
{% if punctuation != "keep" %}
where not is_punctuation
{% endif %}
