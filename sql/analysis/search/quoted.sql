-- One row per sentence shown. It `differs` if its tokens have other letters than its text, as
-- with a phrase's canonical spelling. It is then quoted by its tokens, and keeps the `original`.
with joined as (
    select
        sentence,
        string_agg(letters, '' order by position) as letters,
        string_agg(form, {{ "" if space_token else " " }} order by position) as tokenized
    from {{ token_letters }}
    group by sentence
),

compared as (
    select
        *,
        letters <> nfc_normalize(regexp_replace(text, {{ blank }}, {{ " " if space_token else "" }}, 'g')) as differs
    from {{ sentences }}
    inner join joined using (sentence)
)

select
    document,
    sentence,
{% if space_token %}
    case when differs then replace(tokenized, {{ space_token }}, ' ') else text end as text,
{% elif phrases %}
    case when differs then regexp_replace(tokenized, '([^ ])_|_([^ ])', '\1 \2', 'g') else text end as text,
{% else %}
    case when differs then tokenized else text end as text,
{% endif %}
    case when differs then text end as original
from compared
