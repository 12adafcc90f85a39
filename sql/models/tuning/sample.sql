-- One row per sentence among the first of a shuffle, so a larger sample holds every smaller one.
select sentence from {{ places }}
where place <= {{ sentences }}
