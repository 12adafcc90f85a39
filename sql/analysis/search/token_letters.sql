-- One row per token of the sentences shown. Its letters are its characters without blanks, and
-- `passed` counts the letters before it.
with form_letters as materialized (
    select
        token,
        form,
{% if space_token %}
        replace(form, {{ space_token }}, ' ') as letters
{% elif phrases %}
        nfc_normalize(regexp_replace(form, {{ blank }} || case when form = '_' then '' else '|_' end, '', 'g')) as letters
{% else %}
        nfc_normalize(regexp_replace(form, {{ blank }}, '', 'g')) as letters
{% endif %}
    from {{ vocabulary }}
),

shown_tokens as (
    select sentence, position, form, letters
    from {{ tokens }}
    inner join form_letters using (token)
    where sentence in (select sentence from {{ sides }})
)

select
    *,
    cast(sum(length(letters)) over (partition by sentence order by position) as bigint)
    - length(letters) as passed
from shown_tokens
