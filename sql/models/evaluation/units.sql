-- One row per sentence, with the sample that it is in.
select sentence, sample as unit from {{ placed }}
