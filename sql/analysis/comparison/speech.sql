-- One row per text: how many of its words are speech, and half the width of a 95% interval on that share.
select text, words, coalesce(speech_words, 0) as speech_words, ratio as share, margin as share_margin
from {{ sides }} as sides
left join (select side, cast(sum(total) as bigint) as speech_words from {{ samples }} group by side) as sums using (side)
left join {{ margins }} as margins using (side)
order by side
