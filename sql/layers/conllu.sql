-- One row per sentence: its lines in CoNLL-U.
{% macro field(value) %}coalesce(replace(cast({{ value | sql }} as varchar), chr(160), ' '), '_'){% endmacro %}
with sentences as (
    select
        *,
        document is distinct from lag(document) over in_order as opens_document,
        opens_document or paragraph <> lag(paragraph) over in_order as opens_paragraph,
        lead(gap) over in_order = '' and lead(document) over in_order = document as is_joined
    from {{ sentences }}
{% if selection %}
    where sentence in (select sentence from {{ selection }})
{% endif %}
    window in_order as (order by sentence)
)

select
    concat(
        if(opens_document, '# newdoc id = ' || regexp_replace(id, '\s+', ' ', 'g') || chr(10), ''),
        if(opens_paragraph, '# newpar' || chr(10), ''),
        '# sent_id = ', sentence, chr(10),
        '# text = ', regexp_replace(text, '\s*[\n\r\v\f\t\x{85}\x{2028}\x{2029}]\s*', ' ', 'g')
    ) as comments,
    text,
    coalesce(is_joined, false) as is_joined,
    tokens.*
from sentences
inner join {{ documents }} as documents using (document)
inner join (
    select
        sentence,
        list(form order by position) as forms,
        list(
            concat_ws(
                chr(9),
                position,
{% for column in ["form", "lemma", "pos", "tag", "morph", "head", "dep"] %}
                {{ field(column) | sql }},
{% endfor %}
                '_'
            )
            order by position
        ) as fields,
        list('NER=' || if(opens_entity, 'B-', 'I-') || regexp_replace(entity, '[\s|]', '_', 'g') order by position) as names
    from {{ words }}
    where sentence between {{ first }} and {{ last }}
    group by sentence
) as tokens using (sentence)
order by sentence
