-- One row per n-gram of a document's words, as a number. It runs on over the ends of sentences.
-- A document of fewer words is one shingle, and one with no words is read by its marks.
with coded as (
    select document, sentence, position, code, is_punctuation
    from {{ tokens }} as tokens
    inner join {{ codes }} as codes using (token)
    inner join {{ sentences }} as sentences using (sentence)
{% if shard %}
    where sentence between {{ shard.opening }} and {{ shard.closing }}
{% endif %}
),

worded as (
    select distinct document, true as has_words from coded where not is_punctuation
),

lagged as (
    select
        document,
        code as back0,
{% for k in range(1, n) %}
        lag(code, {{ k }}) over (partition by document order by sentence, position) as back{{ k }},
{% endfor %}
        lead(code) over (partition by document order by sentence, position) as next_code
    from coded
    left join worded using (document)
    where not is_punctuation or has_words is null
)

-- Each place has its own power of two, so order counts. The modulus is the prime 2^56 - 5.
select
    document,
    (
        back0
{% for k in range(1, n) %}
        + {{ 2 ** k }} * coalesce(back{{ k }}, 0)
{% endfor %}
    ) % {{ 2 ** 56 - 5 }} as shingle
from lagged
where back{{ n - 1 }} is not null or next_code is null
