-- One row per pair of texts that share a word: the Jensen-Shannon divergence of their words' rates.
-- With no word in common it is 1 bit, and each shared word takes something off that.
select
    a.side as side_a,
    b.side as side_b,
    1 - sum(
        a.rate * log2((a.rate + b.rate) / a.rate) + b.rate * log2((a.rate + b.rate) / b.rate)
    ) / 2 as bits
from {{ rates }} as a
inner join {{ rates }} as b on a.word = b.word and a.side < b.side
group by a.side, b.side
