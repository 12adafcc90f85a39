-- One row per pair of a document and one of the text that is looked in, whose number is raised.
select * replace (earlier + {{ offset }} as earlier)
from {{ pairs }}
where document > 0 and earlier < 0
