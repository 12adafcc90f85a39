-- One row per place where a text has all the words of one of the short documents in a row.
{% macro hashed(word) %}case words{% for size in range(1, n) %} when {{ size }} then hash({{ series(word, range(size)) }}){% endfor %} end{% endmacro %}
with endings as (
    select distinct wording[1] as back0, words from {{ short_documents }}
),

wanted as (
    select distinct wording, {{ hashed("wording[# + 1]") | sql }} as fingerprint
    from {{ short_documents }}
),

-- A hash is much quicker to make than a list.
phrases as (
    select
        sentence,
        place,
        words,
        {{ hashed("back#") | sql }} as fingerprint
    from {{ lagged }}
    inner join endings using (back0)
),

bounds as (
    select
        document,
        sentence,
        words as sentence_words,
        last_place,
        min(last_place - words) over (partition by opening) as passage_start,
        max(last_place) over (partition by opening) as passage_end
    from {{ passages }}
    inner join {{ lengths }} using (sentence)
)

select document, sentence as first_sentence, sentence as last_sentence, place, words, wording
from phrases
inner join wanted using (fingerprint)
inner join bounds using (sentence)
-- One or two words turn up by chance. Two must be a whole sentence, and one a whole document.
where place - words >= passage_start and (
    words > 2
    or (words = 2 and sentence_words = 2 and place = last_place)
    or words = passage_end - passage_start
)
