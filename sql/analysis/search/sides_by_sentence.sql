-- One row per sentence shown, with the starts and ends of matches in it.
select sentence, text, list({'line': line, 'is_start': is_start, 'position': position}) as sides
from {{ sides }}
inner join {{ quoted }} using (sentence)
group by sentence, text
