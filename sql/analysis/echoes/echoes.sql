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
),

copies as (
    select place, min(copies) as copies
    from {{ seeds }} as seeds
    semi join {{ shared_words }} as shared_words using (place)
    group by place
),

marked as (
    select *, lag((place, shift), {{ seed - 1 }}) over (partition by chain order by place) = (place - {{ seed - 1 }}, shift) as ends_seed
    from {{ shared_words }}
)

select
    document,
    against_document,
    words,
    -- Many n-grams of any passage are found elsewhere too, so its rarest ones tell its copies.
    coalesce(quantile_disc(copies, 0.15) filter (where ends_seed), 1) as passage_copies,
    round(cast(sum(bits) as double) / passage_copies, 1) as score,
    min(place) as place,
    min(place + shift) as against_place,
    min({'sentence': sentence, 'position': position}) as opening,
    max({'sentence': sentence, 'position': position}) as closing,
    min({'sentence': against_sentence, 'position': against_position}) as against_opening,
    max({'sentence': against_sentence, 'position': against_position}) as against_closing
from marked
inner join surprises using (word)
left join copies using (place)
{% if copied %}
semi join {{ copied }} as copied using (document)
{% endif %}
group by chain, document, against_document, words
