-- One row per phrase whose words keep together. It is cut between two content words, where its two
-- parts are commonest, and so likeliest to meet by chance. Dunning's G² must rule chance out.
-- Its `score` is their normalised PMI, which is 1 if they never part, times log2 of its count.
{% macro cell(seen, row, column) %}if({{ seen | sql }} > 0, ({{ seen | sql }}) * ln(({{ seen | sql }}) * size / (({{ row | sql }}) * ({{ column | sql }}))), 0){% endmacro %}
with word_uses as (
    select {{ ("label_number" if labels else "0") | sql }} as label_number, word, sum(count) as count
    from {{ token_counts }} as token_counts
    inner join {{ spellings }} as spellings using (token)
{% if labels %}
    inner join {{ labels }} as labels using (document)
{% endif %}
    where not is_punctuation
    group by all
),

sizes as (
    select label_number, cast(sum(count) as double) as size from word_uses group by label_number
),

parts as (
    select label_number, ngram as part, count as uses from {{ counts }}
    union all
    select label_number, [id], count from word_uses inner join {{ lexicon }} as lexicon using (word)
),

placed as (
    select *, unnest(ngram) as id, generate_subscripts(ngram, 1) as place from {{ phrases }}
),

cuts as (
    select
        placed.* exclude (id, place),
        ngram[:place] as head,
        ngram[lead(place) over (partition by label_number, ngram order by place):] as tail
    from placed
    inner join {{ lexicon }} as lexicon using (id)
    where is_content
),

weakest as (
    select cuts.* exclude (head, tail), cast(heads.uses as double) as a, cast(tails.uses as double) as b
    from cuts
    inner join parts as heads on heads.label_number = cuts.label_number and heads.part = head
    inner join parts as tails on tails.label_number = cuts.label_number and tails.part = tail
    qualify row_number() over (partition by cuts.label_number, ngram order by a * b desc, a) = 1
)

select * exclude (a, b), ln(count * size / (a * b)) / ln(size / count) * log2(count) as score
from weakest
inner join sizes using (label_number)
where count > a * b / size
    and 2 * (
        {{ cell("count", "a", "b") | sql }}
        + {{ cell("a - count", "a", "size - b") | sql }}
        + {{ cell("b - count", "size - a", "b") | sql }}
        + {{ cell("size - a - b + count", "size - a", "size - b") | sql }}
    ) >= {{ least_g2 }}
