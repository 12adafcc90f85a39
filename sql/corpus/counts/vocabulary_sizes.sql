-- One row: how many outcomes a model has, and how many of its training tokens are <UNK>.
select
    (select count(*) from {{ vocabulary }} where id <> {{ BOS }}) as outcomes,
    (select coalesce(sum(count), 0) from {{ unigrams }} where word = {{ UNK }}) as unknown,
    (select coalesce(sum(count), 0) from {{ unigrams }}) as predictions
