-- One row per word, as a history: its probability. A sentence begins as often as one ends.
select word as h1, probability as prior from {{ unigrams }} where word <> {{ BOS }}
union all
select {{ BOS }}, probability from {{ unigrams }} where word = {{ EOS }}
