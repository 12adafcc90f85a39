-- Rows about documents, each with its side and sample. A side in blocks has none.
select given.*, side, sample
from {{ rows }} as given
inner join {{ documents }} as documents using (document)
where sample is not null
