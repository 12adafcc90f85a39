-- One row per token of the speech, or of the narration. A 0 closes each run, as it closes a
-- sentence, so that no n-gram crosses the other voice.
with flagged as (
    select
        own.*,
        token <> 0 and speech.sentence is {{ ("not null" if voice == "speech" else "null") | sql }} as is_wanted
    from {{ tokens }} as own
    left join {{ speech }} as speech using (sentence, position)
)

select sentence, position, if(is_wanted, token, 0) as token
from flagged
qualify is_wanted or lag(is_wanted) over (partition by sentence order by position)
