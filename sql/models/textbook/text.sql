-- The text: one row per token.
from tokens{% if part %} join parts using (corpus, sentence){% endif +%}
where corpus = {{ corpus }}{% if part %} and part = {{ part }}{% endif +%}
