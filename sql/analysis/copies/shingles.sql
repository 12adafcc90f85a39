-- One row per n-gram of a document's words and symbols, as a number, with the sentence it ends in.
-- A document of fewer words is one shingle, and one with no words is read by its marks.
with coded as (
    select document, sentence, position, code, is_word, is_symbol, is_formula, is_opening, may_be_operator
    from {{ tokens }} as tokens
    inner join {{ codes }} as codes using (token)
    inner join {{ sentences }} as sentences using (sentence)
{% if shard %}
    where sentence between {{ shard.opening }} and {{ shard.closing }}
{% endif %}
),

worded as (
    select distinct document, true as has_words from coded where is_word
),

-- A mark that prose has too is an operator beside a symbol, a number or a variable, or after an
-- opening bracket, as in "a != b", "5!" and "(!a)".
beside as (
    select sentence, position + 1 as position from coded where is_formula or is_opening
    union all
    select sentence, position - 1 from coded where is_formula
),

operators as (
    select document, sentence, position, code
    from coded
    semi join beside using (sentence, position)
    where may_be_operator
),

counted as (
    select document, sentence, position, code
    from coded
    left join worded using (document)
    where is_word or is_symbol or has_words is null
    union all
    select document, sentence, position, code
    from operators
    inner join worded using (document)
),

lagged as (
    select
        document,
        sentence,
        code as back0,
{% for k in range(1, n) %}
        lag(code, {{ k }}) over (partition by document order by sentence, position) as back{{ k }},
{% endfor %}
        lead(code) over (partition by document order by sentence, position) as next_code
    from counted
)

-- Each place has its own power of two, so order counts. The modulus is the prime 2^56 - 5.
select
    document,
    sentence,
    (
        back0
{% for k in range(1, n) %}
        + {{ 2 ** k }} * coalesce(back{{ k }}, 0)
{% endfor %}
    ) % {{ 2 ** 56 - 5 }} as shingle
from lagged
where back{{ n - 1 }} is not null or next_code is null
