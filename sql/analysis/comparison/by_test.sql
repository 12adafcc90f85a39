-- Rows about held-out sentences, each under every text that holds its sentence out.
select {% if trained_on is defined %}{{ trained_on }} as trained_on, {% endif %}*
from {{ rows }}
inner join {{ members }} using (sentence)
