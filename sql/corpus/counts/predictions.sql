-- One row: how many predictions a model's text had. Null if the model has no counts.
select max(history_occurrences) as predictions from {{ unigrams }}
