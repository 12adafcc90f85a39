-- One row, or none: a text's last sentence before a given one.
select sentence from {{ sentences }}
where sentence < {{ sentence }}
order by sentence desc
limit 1
