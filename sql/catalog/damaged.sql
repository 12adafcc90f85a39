-- A view's branch for a damaged corpus or model. It fails any query that does not filter it out.
select {{ name }} as {{ key | sql }}
from range(1)
where error({{ message }})
