-- One row per pair of a document and one of the text that is looked in, whose number is raised.
select document, earlier + {{ offset }} as earlier, {{ column | sql }}
from {{ pairs }}
where document > 0 and earlier < 0
