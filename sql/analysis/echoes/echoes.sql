-- One row per echo, with its first and last token in both texts. Its `score` is the bits that its
-- shared words would take to guess, from their counts in the two texts, over its number of copies.
with uses as (
{% for counts, token_ids in texts %}
    select id as word, count from {{ counts }} as counts inner join {{ token_ids }} as ids using (token) where id is not null
    {{ comma(loop, "union all") }}
{% endfor %}
),

-- Decimals add up alike in any order.
surprises as (
    select word, cast(-log2(sum(count) / sum(sum(count)) over ()) as decimal(9, 4)) as bits
    from uses
    group by word
)

select
    document,
    against_document,
    words,
    round(cast(sum(bits) as double) / min(copies), 1) as score,
    min(place) as place,
    min(place + shift) as against_place,
    min({'sentence': sentence, 'position': position}) as opening,
    max({'sentence': sentence, 'position': position}) as closing,
    min({'sentence': against_sentence, 'position': against_position}) as against_opening,
    max({'sentence': against_sentence, 'position': against_position}) as against_closing
from {{ shared_words }} as shared_words
inner join surprises using (word)
{% if copied %}
semi join {{ copied }} as copied using (document)
{% endif %}
group by chain, document, against_document, words
