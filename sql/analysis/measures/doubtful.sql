-- One row per document that is not plainly English, with its text. English function words have
-- about a quarter of the letters of English prose, and under 5% of other languages'.
select document, string_agg(text, ' ' order by sentence) as text
from {{ sentences }}
where document in (
    select document from {{ sums }}
    where alphabetic_words > 0 and not (english_letters > 0.125 * letters and english_letters >= 20 and stop_words > 0)
)
group by document
