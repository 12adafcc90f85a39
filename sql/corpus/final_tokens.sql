-- One row per form of each task: the task's own token for it, and the corpus's.
select task as shard, drafted.token as own_token, vocabulary.token
from {{ drafted }} as drafted
inner join {{ vocabulary }} as vocabulary
    on vocabulary.form = drafted.form and vocabulary.given_lemma is not distinct from drafted.given_lemma
