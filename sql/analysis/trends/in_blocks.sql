-- One row per term, document and block: the uses, and the sums of their weights and of the squares.
select term, document, block, count(*) as uses, sum(weight) as total, sum(weight * weight) as squares
from (select *, (cast(sentence as bigint) << 32) + position as spot from {{ uses }}) as uses
asof inner join {{ blocks }} as blocks on spot >= opens
where spot <= closes
group by term, document, block
