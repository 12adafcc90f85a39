-- One row per word of a word list. An entry that is a word of the text as it stands is that word.
-- Any other is the words that the tokenizer makes of it.
with known as (
    select distinct word as entry from {{ spellings }}
{% if punctuation != "keep" %}
    where not is_punctuation
{% endif %}
)

select entry as word from {{ entries }} inner join known using (entry)
union
select word from {{ entries }}
where word is not null
{% if not is_derived %}
    and entry not in (select entry from known)
{% endif %}
