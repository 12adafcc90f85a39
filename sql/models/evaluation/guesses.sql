-- One row per history and likely word, numbered from the likeliest.
select
    {{ history(n) }},
    word,
    row_number() over (partition by {{ history(n) }} order by {{ order_by | sql }}) as guess
from {{ guessable }}
qualify guess <= depth
