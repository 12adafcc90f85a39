-- One row per stored row whose history can occur: <BOS> only at its start, and <EOS> nowhere.
select {{ history(n) }}, word, share as own_share, handed_down as own_weight
from {{ estimates }}
where h{{ n - 1 }} <> {{ EOS }}
{% for k in range(1, n - 1) %}
    and h{{ k }} not in ({{ BOS }}, {{ EOS }})
{% endfor %}
