-- One row per token of speech, its quotation marks included. All of a turn is speech.
with by_sentence as (
    select * rename (sentence as first_sentence), unnest(range(sentence, last_sentence + 1)) as sentence
    from {{ quotations }}
),

quoted as (
    select
        sentence,
        unnest(range(
            if(sentence = first_sentence, opens, 1), if(sentence = last_sentence, closes, tokens) + 1
        )) as position
    from by_sentence
    inner join {{ sentences }} as sentences using (sentence)
)

select distinct sentence, cast(position as integer) as position from quoted
{% if speech_tags %}
anti join {{ speech_tags }} as speech_tags using (sentence, position)
{% endif %}
{% if spoken %}
union
select sentence, cast(position as integer) as position
from (
    select sentence, unnest(range(1, tokens + 1)) as position
    from {{ sentences }} as sentences
    semi join {{ spoken }} as spoken using (sentence)
) as in_turns
{% endif %}
