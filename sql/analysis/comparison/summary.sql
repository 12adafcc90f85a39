-- One row per text: its sizes, its sentences' length and its lexical diversity. Errors are standard
-- errors over its samples, and margins are half the widths of 95% intervals.
select
    sides.* exclude (side),
    length.ratio as mean_sentence_words,
    median_sentence_words,
    diversity.ratio as diversity,
    cast({{ window }} as bigint) as diversity_window,
    length.error as mean_sentence_words_error,
    diversity.error as diversity_error,
    length.margin as mean_sentence_words_margin,
    diversity.margin as diversity_margin,
    samples,
    kind as sample_kind
from {{ sides }} as sides
left join (select side, median(length) as median_sentence_words from {{ lengths }} group by side) as medians using (side)
left join (select * from {{ margins }} where measure = 'length') as length using (side)
left join (select * from {{ margins }} where measure = 'diversity') as diversity using (side)
left join (select * from {{ sampled }} where is_served) as sampled using (side)
order by side
