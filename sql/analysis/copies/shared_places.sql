-- One row per place, in either text, of an n-gram that both have. `occurrences` are in the second.
with shared as (
    select fingerprint, count(*) as occurrences
    from {{ theirs }} as theirs
    semi join {{ ours }} as ours using (fingerprint)
    group by fingerprint
{% if is_self %}
    having min(document) < max(document)
{% endif %}
)

select true as is_ours, fingerprint, place, document, occurrences
from {{ ours }}
inner join shared using (fingerprint)
union all
select false, fingerprint, place, document, occurrences
from {{ theirs }}
inner join shared using (fingerprint)
