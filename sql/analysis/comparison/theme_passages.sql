-- One row per sentence of the passages that are drawn to find themes. A passage lies in one sample,
-- and each text gives its own at random, up to the same limits.
with passages as (
    select side, sample, opens // {{ length }} as stretch, sum(length) as words, md5(concat_ws(':', {{ seed }}, side, sample, stretch)) as shuffle_key
    from {{ lengths }}
    group by side, sample, stretch
),

drawn as (
    select * from passages
    window of_side as (partition by side order by shuffle_key rows unbounded preceding)
    qualify row_number() over of_side <= {{ most_passages }} and sum(words) over of_side - words < {{ most_words }}
)

select drawn.side, drawn.sample, sentence, cast(words as bigint) as words, dense_rank() over (order by shuffle_key) as passage
from {{ lengths }} as lengths
inner join drawn on drawn.side = lengths.side and drawn.sample = lengths.sample and stretch = opens // {{ length }}
