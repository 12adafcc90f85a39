-- One row per history: how often it stands before a word of the model's text.
select {{ history(n) }}, history_occurrences / predictions as frequency
from {{ weights }}
cross join {{ predictions }}
