-- One row per sentence of the sides that these samples serve, with its sample.
select side, sentence, sample from {{ placed }}
where side in (select side from {{ sides }} where is_served)
