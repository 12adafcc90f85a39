-- One row per token, in words and in reading order, where no derived table has them spelled out.
-- DuckDB leaves out a join whose columns go unread, if its rows are grouped by the key.
select
{% if corpora | length > 1 %}
    [{{ corpora }}][sentence // {{ stride }} + 1] as corpus,
    document % {{ stride }} as document,
    sentence % {{ stride }} as sentence,
{% else %}
    {{ corpora }} as corpus,
    document,
    sentence,
{% endif %}
    position,
    form,
    word,
{% if has_lemmas %}
    lemma,
    stem,
{% endif %}
{% if speech %}
    is_spoken is not null as is_speech,
{% endif %}
    is_punctuation,
    pos,
    tag,
    morph,
    dep,
    head,
    entity
from {{ words }} as words
inner join (select sentence, document from {{ sentences }}) as sentences using (sentence)
{% if speech %}
left join (
    select sentence, position, bool_or(true) as is_spoken from {{ speech }} group by sentence, position
) as spoken using (sentence, position)
{% endif %}
order by words.sentence, words.position
