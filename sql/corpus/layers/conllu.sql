-- One row per sentence: its lines in CoNLL-U.
{% macro field(value) %}coalesce(replace(cast({{ value | sql }} as varchar), chr(160), ' '), '_'){% endmacro %}
with sentences as (
    select
        *,
        coalesce(nullif(regexp_replace(regexp_extract(given, '(?m)^#\s*sent_id\s*= *(.*)', 1), '\s+', '_', 'g'), ''), cast(sentence as varchar)) as sentence_id,
        document is distinct from lag(document) over in_order as opens_document,
        opens_document or paragraph <> lag(paragraph) over in_order as opens_paragraph,
        lead(gap) over in_order = '' and lead(document) over in_order = document as is_joined
    from {{ sentences }}
{% if given %}
    left join (select sentence, lines as given from {{ given }}) as kept using (sentence)
{% else %}
    cross join (select cast(null as varchar) as given) as kept
{% endif %}
{% if subset %}
    where sentence in (select sentence from {{ subset }})
{% endif %}
    window in_order as (order by sentence)
),

rooted as (
    select *, min(position) filter (where head = 0) over (partition by sentence) as root
    from {{ words }}
    where sentence between {{ first }} and {{ last }}
),

-- A lemma that a file of CoNLL-U left empty stays so. A long sentence is parsed in pieces, and
-- the format allows one root.
exported as (
    select * replace (
        coalesce(tagged_lemma, given_lemma, if(given is null, lemma, null)) as lemma,
        if(head = 0 and position > root, root, head) as head,
        if(head = 0 and position > root, 'parataxis', dep) as dep
    )
    from rooted
    inner join (select sentence, given from sentences) as own using (sentence)
)

select
    concat(
        if(opens_document, '# newdoc id = ' || regexp_replace(id, '\s+', ' ', 'g') || chr(10), ''),
        if(opens_paragraph, '# newpar' || chr(10), ''),
        '# sent_id = ', sentence_id, if(is_repeated, '-' || sentence, ''),
        -- Its file's other comments.
        regexp_replace(chr(10) || nullif(given, ''), '\n(#\s*sent_id\s*=|\d).*', '', 'g')
    ) as comments,
    nfc_normalize(regexp_replace(replace(text, chr(160), ' '), '\s*[\n\r\v\f\t\x{85}\x{2028}\x{2029}]\s*', ' ', 'g')) as text,
    given,
    coalesce(is_joined, false) as is_joined,
    tokens.*
-- Two files may give two sentences one id.
from (select *, row_number() over (partition by sentence_id order by sentence) > 1 as is_repeated from sentences) as sentences
inner join {{ documents }} as documents using (document)
inner join (
    select
        sentence,
        list(replace(form, chr(160), ' ') order by position) as forms,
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
    from exported
    group by sentence
) as tokens using (sentence)
order by sentence
