-- One row: a whole corpus's types and forms. Its vocabulary holds only forms that it uses.
select
    count(distinct word) filter (where not is_punctuation) as types,
    count(distinct form) as forms
from {{ vocabulary }}
