-- One row per stored n-gram, as ids in reading order, with its share and its history's weight.
-- A history that has a weight and no followers has a row with no share.
select {{ series("h#", range(n - 1, 0, -1)) }}, coalesce(word, 0) as word, share, handed_down
from {{ estimates }}
