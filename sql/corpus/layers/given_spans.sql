-- One row per layer and run of documents that came with it: its first and last sentence.
with by_document as (
    select
        min(sentence) as opens,
        max(sentence) as closes,
{% for name in names %}
        count({{ name | sql }}) as {{ name | sql }}{{ comma(loop) }}
{% endfor %}
    from {{ layers }}
    inner join {{ sentences }} as sentences using (sentence)
    group by document
),

present as (
    select
        *,
        -- Documents that follow each other leave the same number of sentences uncovered.
        closes - sum(closes - opens + 1) over (partition by layer order by opens) as run
    from by_document
    unpivot (uses for layer in ({{ names | map("sql") | list }}))
    where uses > 0
)

select layer, min(opens) as opens, max(closes) as closes
from present
group by layer, run
