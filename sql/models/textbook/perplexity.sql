-- How well the model predicts the text.
select {{ model }} as model, {{ text }} as text,
    predictions, oov, zeros, perplexity, perplexity_known, cross_entropy
from {{ totals }}
