-- One row per word and cell that has it. A cell is one bin of one text.
{% for running, spellings in texts %}
{% if not loop.first %}
union all
{% endif %}
select word, {{ loop.index0 * bins }} + sample as cell, count(*) as count
from {{ running }}
inner join {{ spellings }} using (token)
group by word, sample
{% endfor %}
