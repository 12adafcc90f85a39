-- One row per way in which a written form was tagged, with a number to count it by.
select row_number() over (order by token, tagged_lemma, pos, tag) as analysis, *
from (select distinct token, tagged_lemma, pos, tag from {{ annotated }}) as seen
