-- One row: how many forms came without a lemma.
select count(*) as forms from {{ vocabulary }} where given_lemma is null and not is_punctuation
