-- One row per term and document that uses it: how often, and the sums of the weights and their squares.
select term, document, count(*) as uses, sum(weight) as total, sum(weight * weight) as squares
from {{ uses }} as uses
asof inner join {{ outline }} as outline on sentence >= first_sentence
group by term, document
