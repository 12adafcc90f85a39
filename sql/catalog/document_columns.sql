-- Some columns of a corpus's documents, without its rows.
select {{ columns }}
from {{ documents }}
where false
