-- One row per group, with the sums of its documents. Its language is that of most of its words.
with members as (
    select * from {{ sums }} inner join {{ groups }} as groups using (document)
),

languages as (
    select label, first(language order by words desc, language) as language
    from (select label, language, sum(words) as words from members where language is not null group by label, language)
    group by label
),

summed as (
    select
        label,
        first_document as unit,
        count(*) as documents,
        bit_or(stop_words) as stop_words,
        sum(columns(* exclude (label, first_document, document, stop_words, language, types, mattr, mtld)))
    from members
    group by label, first_document
)

select * replace (coalesce(types, 0) as types) from summed
left join languages using (label)
left join {{ diversity }} as diversity using (unit)
