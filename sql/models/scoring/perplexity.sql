-- One row: how well a model predicts a text, pooled over all its predictions.
select
    {{ place }} as place,
    {{ model }} as model,
    {{ text }} as text,
    predictions,
    oov,
    zeros,
    perplexity,
    perplexity_known,
    cross_entropy
from {{ totals }}
