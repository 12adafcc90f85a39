-- One row per n-gram: how often it was seen, and the part of the model's text that follows its history.
select {{ ngram(n) }}, occurrences as sightings, history_occurrences / predictions as frequency
from {{ estimates }}
cross join {{ predictions }}
