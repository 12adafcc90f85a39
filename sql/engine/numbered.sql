-- Rows numbered from 1, in an order that has no ties. It is the only window over a whole table
-- that Spark meets, and there a sort of many tasks stands in for it.
select *, row_number() over (order by {{ order_by | sql }}) as {{ column | sql }}
from {{ rows }}
