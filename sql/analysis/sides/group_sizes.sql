-- One row per label: how many tokens and words its documents have.
select
    label,
    cast(sum(count) as bigint) as tokens,
    cast(coalesce(sum(count) filter (where not is_punctuation), 0) as bigint) as words
from {{ counts }} as counts
inner join {{ spellings }} as spellings using (token)
inner join {{ labels }} as labels using (document)
where label is not null
group by label
