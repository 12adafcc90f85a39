-- Scored rows beside a second model's. Moore and Lewis's difference is in bits a prediction, and
-- is below 0 where the text is more like the first model's. Each word that the first lacks costs it
-- more bits, since its <UNK> also stands for all the words that only the second knows.
select
    own.*,
    other.perplexity as against_perplexity,
    case
        when least(own.perplexity, other.perplexity) < cast('inf' as double)
            then log2(own.perplexity) - other.cross_entropy + {{ unknown_word_bits }} * own.oov / own.predictions
    end as cross_entropy_difference
from {{ rows }} as own
left join {{ against }} as other on other.{{ key | sql }} = own.{{ key | sql }}
order by own.{{ key | sql }}
