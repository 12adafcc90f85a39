-- One row per document and label, likeliest first.
select document, id, label, prior, log10_likelihood, posterior
from {{ posteriors }}
order by document, place
