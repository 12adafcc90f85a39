-- Rows of the text that is looked in, under negative numbers, so that its documents come first.
select
    cast(document as bigint) - {{ offset }} as document,
    cast(sentence as bigint) - {{ offset }} as sentence,
    {{ column | sql }}
from {{ rows }}
