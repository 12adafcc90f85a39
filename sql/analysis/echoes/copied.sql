-- One row per document that counts as copied, with its share of copied words as `similarity`, and
-- as `earlier` the document of the second text that it shares most with.
with pairs as (
    select findings.document, theirs.document as earlier, sum(shared_words) as shared_words, sum(words) as words
    from {{ findings }} as findings
    left join {{ against_sentences }} as theirs on theirs.sentence = findings.against_sentence
    group by all
)

select document, arg_min(earlier, (-shared_words, earlier)) as earlier, sum(shared_words) / sum(words) as similarity
from pairs
group by document
having sum(shared_words) > 0
