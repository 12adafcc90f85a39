-- One row per listed phrase and document that has it, with how often.
with words as (
    select word, min(line * 4294967296 + place) as id from {{ listed }} group by word
),

ids as (
    select token, id from {{ spellings }} as spellings inner join words using (word)
{% if skips_marks %}
    where not is_punctuation
{% endif %}
),

phrases as (
    select line, list(id order by place) as phrase
    from {{ listed }} as listed
    inner join words using (word)
    group by line
){% if tokens %},

-- Each sentence as a list of words, in which 0 stands for any that no phrase has.
worded as (
    select sentence, list_transform(list_grade_up(list(position)), lambda k: list(coalesce(id, 0))[k]) as words
    from {{ tokens }} as tokens
    left join ids using (token)
    where true
{% if skips_marks %}
        and token not in (select token from {{ spellings }} where is_punctuation)
{% endif %}
{% if subset %}
        and sentence in (select sentence from {{ subset }})
{% endif %}
    group by sentence
),

-- Wherever a phrase's first two words stand, as many words as it has.
runs as (
    select sentence, words[place : place + length - 1] as phrase, length
    from (select sentence, words, unnest(range(1, len(words))) as place from worded) as starts
    inner join (
        select distinct phrase[1] as first, phrase[2] as second, len(phrase) as length from phrases
    ) as openings on words[place] = first and words[place + 1] = second
)
{% endif %}


select line, 0 as document, 0 as count from phrases where false
{% if counts %}
union all
select line, document, count
from {{ counts }} as counts
inner join ids using (token)
inner join phrases on len(phrase) = 1 and phrase[1] = id
{% endif %}
{% if tokens %}
union all
select line, document, count(*)
from runs
inner join phrases using (phrase)
inner join {{ sentences }} as sentences using (sentence)
where len(phrase) = length
group by line, document
{% endif %}
