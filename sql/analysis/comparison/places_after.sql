-- One row per prediction that follows the given words.
select sentence, position
from {{ shifted }}
where true
{% for word in after | reverse %}
    and h{{ loop.index }} = (select id from {{ types }} where word = {{ word }})
{% endfor %}
