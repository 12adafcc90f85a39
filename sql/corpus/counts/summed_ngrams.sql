-- One row per n-gram, in words, summed from the counts of its tokens in each document.
select
{% if labels %}
    label,
{% endif %}
{% for k in range(1, n + 1) %}
    word{{ k }}.word as w{{ k }},
{% endfor %}
    cast(sum(count) as bigint) as count
from {{ counts }} as counts
{% for k in range(1, n + 1) %}
inner join {{ spellings }} as word{{ k }} on word{{ k }}.token = counts.token{{ (k if n > 1 else "") | string | sql }}
{% endfor %}
{% if labels %}
inner join {{ labels }} as labels using (document)
{% endif %}
where true
{% for k in range(1, n + 1) %}
{% if selection.punctuation != "keep" %}
    and not word{{ k }}.is_punctuation
{% endif %}
{% if k <= after | length %}
    and word{{ k }}.word = {{ after[k - 1] }}
{% elif stopwords %}
    and word{{ k }}.word not in (select word from {{ stopwords }})
{% endif %}
{% endfor %}
group by all
{% if min_count > 1 %}
having sum(count) >= {{ min_count }}
{% endif %}
