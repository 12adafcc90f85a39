-- One row: how many tokens the values of some matches have in all.
select coalesce(sum({{ ("len(labelled)" if is_labelled else "closes - opens + 1") | sql }}), 0) as tokens
from {{ matches }}
