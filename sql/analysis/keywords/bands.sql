-- One row per sample, with the mean size of its band. Samples that lack a word differ only by their
-- length, so where they are many, those of about one length are taken together.
select side, sample, size, avg(size) over (partition by band) as band_size
from (select *, if(count(*) over () > 32, floor(8 * log2(size)), size) as band from {{ sizes }}) as banded
