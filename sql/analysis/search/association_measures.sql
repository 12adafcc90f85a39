-- One row per collocate. The two-by-two table sorts every pair of a word and a place in its
-- window by whether the word is the node, and whether the place holds the collocate.
{% macro cell(seen, row, column) %}case when {{ seen | sql }} > 0 then ({{ seen | sql }}) * ln(({{ seen | sql }}) * total / (({{ row | sql }}) * ({{ column | sql }}))) else 0 end{% endmacro %}
{% set label = ("label, " if by_label else "") | sql %}
{% set of_label = ("inner join # using (label)" if by_label else "cross join #") %}
{# A word stands in as many left windows as there are places in its own right ones. #}
{% set as_collocate = {"both": "back + ahead", "left": "ahead", "right": "back"}[side] | sql %}
with all_places as (
    select {{ label }}cast(sum({{ as_collocate }}) as double) as total from {{ margins }} group by all
),

node_places as (
    select {{ label }}cast(sum(count) as double) as places from {{ pairs }} group by all
),

node_uses as (
    select {{ label }}count(*) as node_frequency from {{ nodes }} group by all
),

tabled as (
    select
        *,
        cast({{ as_collocate }} as double) as as_collocate,
        places * as_collocate / total as expected
    from {{ pairs }} as pairs
    inner join {{ margins }} as margins using ({{ label }}word{{ (", pos" if pos else "") | sql }})
{% for totals in ["all_places", "node_places", "node_uses"] %}
    {{ of_label | replace("#", totals) | sql }}
{% endfor %}
    where true
{% if pos %}
        and pos = {{ pos }}
{% endif %}
{% if stopwords %}
        and word not in (select word from {{ stopwords }})
{% endif %}
)

select
    {{ label }}word,
    count,
    14 + log2(2e0 * count / (node_frequency + frequency)) as log_dice,
    log2(count / expected) as pmi,
    case when count < expected then -2 else 2 end * (
        {{ cell("count", "places", "as_collocate") | sql }}
        + {{ cell("places - count", "places", "total - as_collocate") | sql }}
        + {{ cell("as_collocate - count", "total - places", "as_collocate") | sql }}
        + {{ cell("total - places - as_collocate + count", "total - places", "total - as_collocate") | sql }}
    ) as g2,
    (count - expected) / sqrt(count) as t_score,
    frequency,
    expected
from tabled
