-- One row per sample that has any words, with their number.
{% for counts, spellings in texts %}
select side, sample, cast(sum(count) as bigint) as size
from {{ counts }} as counts
{% if punctuation != "keep" %}
where token in (select token from {{ spellings }} where not is_punctuation)
{% endif %}
group by side, sample{{ comma(loop, " union all") }}
{% endfor %}
