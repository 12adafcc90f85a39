-- One row per group and n-gram that opens and closes with a content word. `ngram` lists its ids.
with content as (
    select id from {{ lexicon }} where is_content
)

{% for back in range(1, longest) %}
{% set ids = series("h#", range(back, 0, -1)) ~ ", word" %}
select label_number, [{{ ids | sql }}] as ngram, count(*) as count, count(distinct document) as documents
from {{ endings }}
where h{{ back }} in (select id from content)
group by label_number, {{ ids | sql }}
having count(*) >= {{ fewest }}
{{ comma(loop, "union all") }}
{% endfor %}
