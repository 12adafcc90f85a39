-- One row per document, in order, with how it is cited and its chapter.
select document, chapter, citation
from {{ documents }} as documents
left join {{ citations }} as citations using (document)
order by document
