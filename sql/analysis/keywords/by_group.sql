-- One row per keyword of each group, strongest first. That group is side a.
select [{{ labels }}][side + 1] as label, * exclude (side)
from {{ keywords }}
order by side, {% if prefers_significant %}significant desc, {% endif %}g2 desc, word
