-- One row per alias that the text lacks.
select listed from {{ aliases }}
where is_listed and spelt not in (select spelt from {{ uses }})
order by listed
