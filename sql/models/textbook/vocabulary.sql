-- The {{ outcomes }} outcomes that the model can predict.
{% if words %}
select distinct word from {{ words }}{% if has_gaps %} where word is not null{% endif %}{% if is_open %} union select '<UNK>'{% endif +%}
{% else %}
select word from probabilities({{ model }}) where n = 1 and word <> '<BOS>'
{% endif %}
