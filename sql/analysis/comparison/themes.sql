-- One row per text and stable theme that is its own: the theme's share of it is `slight` times that
-- of the other texts or more, and exceeds it by more than both margins allow, once they are widened.
select text, topics.words as theme, own.ratio as share, other.ratio as share_elsewhere, stability
from {{ margins }} as own
inner join {{ margins }} as other using (side, topic)
inner join {{ topics }} as topics using (topic)
inner join {{ sides }} as sides using (side)
where own.is_own and not other.is_own and stability >= {{ stable }}
    and own.ratio >= {{ slight }} * other.ratio
    and own.ratio - other.ratio > {{ widening }} * sqrt(pow(own.margin, 2) + pow(other.margin, 2))
order by side, own.ratio - other.ratio desc, topic
