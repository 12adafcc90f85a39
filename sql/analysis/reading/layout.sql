-- One row per sentence of a page: the space before it, its section, and who says it if that is kept.
select
    sentence,
    gap,
    sections.first_sentence as section,
    name,
    {{ ("speaker" if spoken else "cast(null as varchar)") | sql }} as speaker
from (select sentence, gap from {{ sentences }} where sentence between {{ first }} and {{ last }}) as own
{% if spoken %}
left join {{ spoken }} using (sentence)
{% endif %}
inner join (
    select * from {{ sections }} where last_sentence >= {{ first }} and first_sentence <= {{ last }}
) as sections on sentence between first_sentence and last_sentence
