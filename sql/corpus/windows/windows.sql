-- One row per word of a text, with its window's size on each side, up to an edge or the limit.
select
    *,
{% for side in ["back", "ahead"] %}
    case
{% for k in range(1, window + 1) %}
        when {{ side | sql }}{{ k }} = 0 then {{ k - 1 }}
{% endfor %}
        else {{ window }}
    end as reach_{{ side | sql }}{{ comma(loop) }}
{% endfor %}
from {{ neighbours }}
