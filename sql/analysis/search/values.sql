-- One row per match, with what it is: its words, or those that its labels name. Null if none.
with wanted as (
    select
        sentence,
        opens,
{% if is_labelled %}
        unnest(list_filter(list_distinct(labelled), lambda position: position between opens and closes)) as position
{% else %}
        unnest(range(opens, closes + 1)) as position
{% endif %}
    from {{ matches }}
),

match_words as (
    select sentence, opens, string_agg(word, ' ' order by position) as value
    from {{ tokens }}
    inner join wanted using (sentence, position)
    inner join {{ spellings }} as spellings using (token)
{% if skips_marks %}
    where not is_punctuation
{% endif %}
    group by sentence, opens
)

select * from {{ matches }}
left join match_words using (sentence, opens)
