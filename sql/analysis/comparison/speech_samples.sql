-- One row per sample: the `total` of its words that are speech, and its `size` in words.
select side, sample, cast(coalesce(sum(spoken), 0) as bigint) as total, cast(sum(length) as bigint) as size
from {{ lengths }} as lengths
left join {{ spoken }} as spoken using (side, sentence)
group by side, sample
