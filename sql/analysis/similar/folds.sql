-- One row per sample, dealt in turn into the `most` folds of its side. Folds count from 0.
select side, sample, side * {{ most }} + (row_number() over (partition by side order by sample) - 1) % {{ most }} as fold
from {{ sizes }}
