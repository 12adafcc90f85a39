-- One row per word of a corpus. A content word has a letter and is no stop word. Without a list,
-- the stop words are the commonest, down to one word in `rarest_stop`.
with stopped as (
{% if stopwords %}
    select word from {{ stopwords }}
{% else %}
    select word from {{ word_counts }} qualify count * {{ rarest_stop }} > sum(count) over () and count > {{ fewest_stop }}
{% endif %}
)

select id, word, regexp_matches(word, '\p{L}') and word not in (select word from stopped) as is_content
from {{ types }}
