-- One row: the sum of the unigram probabilities.
select sum(probability_1) as total from {{ unigrams }}
