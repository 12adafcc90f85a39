-- One row per sentence shown whose tokens have other letters than its text, with the starts and
-- ends of matches in it.
with forms as (
    select sentence, list(form order by position) as forms
    from {{ token_letters }}
    where sentence in (select sentence from {{ quoted }} where original is not null)
    group by sentence
)

select sentence, original, forms, list({'line': line, 'is_start': is_start, 'position': position}) as sides
from {{ sides }}
inner join {{ quoted }} using (sentence)
inner join forms using (sentence)
group by sentence, original, forms
