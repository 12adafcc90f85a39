-- One row: how many words and symbols a model can predict.
select count(*) as outcomes from {{ vocabulary }} where id <> {{ BOS }}
