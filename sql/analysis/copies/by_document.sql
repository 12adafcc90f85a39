-- One row per document that shares words, with the document of the second text that it shares
-- most with, and the two sentences that share most.
with pairs as (
    select *, sum(shared_words) over (partition by document, against_document) as words_in_pair
    from {{ located }}
),

closest as (
    select document, sentence, against_document, against_id, against_sentence
    from pairs
    qualify row_number() over (
        partition by document
        order by words_in_pair desc, against_document, shared_words desc, sentence
    ) = 1
)

select
    document,
    id,
    totals.* exclude (document, ngrams, shared_ngrams),
    closest.* exclude (document),
    against_documents
{% if has_url %}
    , documents.url
{% endif %}
from {{ totals }} as totals
inner join closest using (document)
inner join {{ source_counts }} as source_counts using (document)
inner join {{ documents }} as documents using (document)
order by document
