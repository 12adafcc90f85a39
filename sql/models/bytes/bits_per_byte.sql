-- One row per model and text, with the text's whole cost in bits over its length in bytes.
-- A row has no length if its model's tokens do not give the text back.
select figures.*, cross_entropy * predictions / bytes as bits_per_byte
from {{ rows }} as figures
left join {{ lengths }} as lengths on lengths.place = figures.place
