-- One row per word predicted in the sentences from a first to a last. It is null for <UNK>.
select sentence, case when id <> {{ UNK }} then vocabulary.word end as word
from {{ scored }} as scored
inner join {{ vocabulary }} as vocabulary on vocabulary.id = scored.word
where id <> {{ EOS }} and sentence between {{ first }} and {{ last }}
order by sentence, position
