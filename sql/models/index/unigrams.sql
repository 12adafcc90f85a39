-- One row per id: what an index holds of a word alone.
select
    coalesce(probability_0, 0) as floor,
    coalesce(probability_1, 0) as probability,
    cast(coalesce(matched_1, 0) as double) as matched
from (select unnest(range({{ ids }})) as word)
left join {{ unigrams }} using (word)
order by word
