-- One row per collocate. The two-by-two table sorts every pair of a word and a place in its
-- window by whether the word is the node, and whether the place holds the collocate.
{% macro cell(seen, row, column) %}case when {{ seen | sql }} > 0 then ({{ seen | sql }}) * ln(({{ seen | sql }}) * total / (({{ row | sql }}) * ({{ column | sql }}))) else 0 end{% endmacro %}
with totals as (
    select
        sum(as_node) as total,
        sum(as_node) filter (where id in (select id from {{ slots }})) as places,
        sum(frequency) filter (where id in (select id from {{ slots }})) as node_frequency
    from {{ margins }}
),

-- A lemma may have an id for each of its inflections.
by_word as (
    select
        word,
        cast(sum(count) as bigint) as count,
        cast(sum(frequency) as bigint) as frequency,
        sum(as_collocate) as as_collocate
    from {{ margins }}
    left join {{ pairs }} using (id)
    inner join (select distinct id, word from {{ alphabet }}) as words using (id)
    group by word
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
