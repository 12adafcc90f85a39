-- One row per section of a book that is stored whole, as if it were a document.
-- Where headings share a sentence, the last one stands.
select *, '' as source, '' as title
from {{ listed }}
qualify row_number() over (partition by document order by chapter desc nulls last) = 1
