-- One row per collocate. The two-by-two table sorts every pair of a word and a place in its
-- window by whether the word is the node, and whether the place holds the collocate.
{% macro cell(seen, row, column) %}case when {{ seen | sql }} > 0 then ({{ seen | sql }}) * ln(({{ seen | sql }}) * total / (({{ row | sql }}) * ({{ column | sql }}))) else 0 end{% endmacro %}
with margins as (
    -- Each word's frequency, the places in its windows, and the windows that it stands in.
    select
        id,
        count(*) as frequency,
{% if side == "both" %}
        cast(sum(reach_back + reach_ahead) as double) as as_node,
        as_node as as_collocate
{% else %}
        cast(sum(reach_{{ ("back" if side == "left" else "ahead") | sql }}) as double) as as_node,
        cast(sum(reach_{{ ("ahead" if side == "left" else "back") | sql }}) as double) as as_collocate
{% endif %}
    from {{ windows }}
    group by id
),

totals as (
    select
        sum(as_node) as total,
        (select cast(sum(count) as double) from {{ pairs }}) as places,
        (select count(*) from {{ matches }}) as node_frequency
    from margins
),

by_word as (
    select word, count, frequency, as_collocate
    from margins
    inner join {{ pairs }} using (id)
    inner join (
        select distinct id, word from {{ alphabet }}
{% if pos %}
        where pos = {{ pos }}
{% endif %}
    ) as words using (id)
),

tabled as (
    select *, places * as_collocate / total as expected
    from by_word
    cross join totals
    where count >= {{ min_count }}
{% if stopwords %}
        and word not in (select word from {{ stopwords }})
{% endif %}
)

select
    word,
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
