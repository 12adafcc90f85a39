-- One row per word that is counted as the same word without its stop.
select word from {{ lexicon }} where is_merged order by word
