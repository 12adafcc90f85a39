-- One row per document, with all that is counted in it.
select * exclude (unit) replace (coalesce(words, 0) as words, coalesce(types, 0) as types)
from {{ line_sums }} as line_sums
left join {{ word_sums }} as word_sums using (document)
left join {{ diversity }} as diversity on unit = document
