-- One row per form that some task met and the corpus lacks, with where it is first used.
-- A task numbers its own forms in order of first use, and the tasks are in reading order.
select
    min(cast(task as bigint) * 4294967296 + drafted.token) as first_use,
    drafted.form,
    drafted.word,
    drafted.is_punctuation,
    drafted.given_lemma
from {{ drafted }} as drafted
{% if known %}
anti join {{ known }} as known
    on known.form = drafted.form and known.given_lemma is not distinct from drafted.given_lemma
{% endif %}
group by drafted.form, drafted.word, drafted.is_punctuation, drafted.given_lemma
