-- One row per sentence: its length in UTF-8. A line break inside it is one space, and its end,
-- which <EOS> pays for, is one byte.
select sentence, bit_length(regexp_replace(text, {{ line_break }}, ' ', 'g')) // 8 + 1 as bytes
from {{ sentences }}
