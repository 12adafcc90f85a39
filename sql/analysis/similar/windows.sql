-- One row per word that is read, beside the words before it. A long text gives a `share` of its
-- sentences, spread evenly by steps of the golden ratio.
select {{ "fold, " | sql if folds else "" | sql }}word, {{ series("h#", range(1, window + 1)) }}
from {{ shifted }} as shifted
{% if folds %}
inner join {{ folds }} as folds using (side, sample)
{% endif %}
{% if share < 1 %}
where (sentence * 0.6180339887498949e0) % 1 < {{ share }}
{% endif %}
