-- One row per unigram of a mixture that can be predicted.
select id as word, 0e0 as frequency from {{ words }} where id <> {{ BOS }}
