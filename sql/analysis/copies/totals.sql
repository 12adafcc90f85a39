-- One row for the first text, or for each of its documents.
select
{% if by_document %}
    document,
{% endif %}
    count(*) as sentences,
    count(case when is_duplicate then 1 end) as duplicates,
    count(case when is_duplicate and words < {{ fewest }} then 1 end) as short_duplicates,
    cast(sum(ngrams) as bigint) as ngrams,
    cast(sum(shared_ngrams) as bigint) as shared_ngrams,
    sum(shared_ngrams) / nullif(sum(ngrams), 0) as ngram_share,
    sum(shared_words) / nullif(sum(words), 0) as word_share
from {{ findings }}
{% if by_document %}
group by document
{% endif %}
