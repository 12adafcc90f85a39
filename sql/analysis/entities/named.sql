-- One row per use of a name, under one spelling and one type: the one listed with its aliases,
-- else person if the text treats it as one, else the tagger's commonest.
with spellings as (
    select lowered, coalesce(alias_of, regexp_replace(written, ' ([-‐]) ', '\1', 'g')) as name
    from {{ uses }}
    group by lowered, alias_of, written
    qualify row_number() over (partition by lowered order by written = upper(written), count(*) desc, written) = 1
),

tagged as (
    select name, type
    from {{ mentions }}
    inner join spellings using (lowered)
    where type is not null
    group by name, type
    qualify row_number() over (partition by name order by count(*) desc, type desc) = 1
),

types as (
    select
        name,
        coalesce(
            any_value(listed.type),
            if(bool_or(lowered in (select lowered from {{ people }})), 'person', any_value(tagged.type))
        ) as type
    from spellings
    left join tagged using (name)
    left join {{ listed_types }} as listed using (name)
    group by name
)

select name, type, sentence, document, paragraph
from {{ uses }}
inner join spellings using (lowered)
left join types using (name)
inner join {{ sentences }} as sentences using (sentence)
{% if type %}
where type = {{ type }}
{% endif %}
