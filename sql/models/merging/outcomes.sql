-- One row per unigram of a mixture that can be predicted.
select id as word, 0e0 as frequency, 0e0 as sightings from {{ words }} where id <> {{ BOS }}
