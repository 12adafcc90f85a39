-- One row per prediction, with its document.
select document, word, probability
from {{ scored }}
inner join {{ sentences }} using (sentence)
