-- One row per word of a word list, or of the word counts of several texts.
select distinct word from {{ word_counts }}
