-- One row per prediction.
select document, sentence, position, word, probability, is_oov, cast({{ corpus }} as varchar) as corpus
from {{ predictions }}
