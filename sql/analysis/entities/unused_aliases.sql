-- One row per alias that the text lacks.
select listed from {{ aliases }}
where is_listed and lowered not in (select lowered from {{ uses }})
order by listed
