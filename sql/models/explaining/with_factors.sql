-- One row per scored sentence. The first few list their predictions; the end has no form.
with first_sentences as (
    select sentence from {{ sentences }} order by sentence limit {{ first }}
),

listed as (
    select
        sentence,
        list_sort(list(
            {'position': position, 'form': form, 'probability': probability, 'is_oov': scored.word = {{ UNK }}}
        )) as factors
    from {{ scored }} as scored
    semi join first_sentences using (sentence)
    left join {{ tokens }} as tokens using (sentence, position)
    left join {{ spellings }} as spellings using (token)
    group by sentence
)

select sentence_scores.*, factors
from {{ sentences }} as sentence_scores
left join listed on listed.sentence = sentence_scores.sentence
order by sentence_scores.sentence
