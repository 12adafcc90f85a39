-- One row per word of a document under one of a label's models, which count equally.
-- A word outside the vocabulary counts towards no label.
select
    {{ label }} as label,
    document,
    vocabulary.word,
    count(*) as count,
    count(case when probability = 0 then 1 end) as zeros,
    sum(log10(nullif(probability, 0))) / {{ samples }} as log10_likelihood
from {{ predictions }} as predictions
inner join {{ vocabulary }} as vocabulary on vocabulary.id = predictions.word
where id <> {{ UNK }}
group by document, vocabulary.word
