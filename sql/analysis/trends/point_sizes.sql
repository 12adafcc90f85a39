-- One row per point, with its place and its words.
select point, moment as place, sum(words) as words from {{ points }} group by point, moment
