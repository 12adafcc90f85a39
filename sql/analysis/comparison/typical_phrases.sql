-- One row per significantly typical n-gram of a side that is among that side's own phrases.
with own as (
{% for phrases in phrases_by_side %}
    select {{ loop.index0 }} as side, phrase from {{ phrases }}{{ comma(loop, " union all") }}
{% endfor %}
)

select chosen.*
from {{ chosen }} as chosen
{% for k in range(1, n + 1) %}
inner join {{ lexicon }} as word{{ k }} on word{{ k }}.id = chosen.w{{ k }} and not word{{ k }}.is_merged
{% endfor %}
semi join own on own.side = chosen.side and phrase = concat_ws(' ', {{ series("word#.word", range(1, n + 1)) }})
where significant
