-- One row per model and text, with 95% bounds on its bits per byte, and their difference from the
-- first model's.
with margins_in_bits as (
    select
        place,
        max(margin) filter (where not paired) / ln(2) as own,
        max(margin) filter (where paired) / ln(2) as gap
    from {{ margins }}
    group by place
)

select
    here.*,
    here.bits_per_byte - own as low_bits_per_byte,
    here.bits_per_byte + own as high_bits_per_byte,
{% if several %}
    case when here.place <> first.place and least(here.bits_per_byte, first.bits_per_byte) < cast('inf' as double)
        then here.bits_per_byte - first.bits_per_byte
    end as difference_bits_per_byte,
    here.bits_per_byte - first.bits_per_byte - gap as difference_low_bits_per_byte,
    here.bits_per_byte - first.bits_per_byte + gap as difference_high_bits_per_byte,
{% endif %}
from {{ rows }} as here
inner join {{ rows }} as first on first.place = here.place % {{ texts }}
left join margins_in_bits on margins_in_bits.place = here.place
