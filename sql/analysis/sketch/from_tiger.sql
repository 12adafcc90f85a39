-- One row per word, with TIGER's labels and heads turned into those of spaCy's English pipelines.
-- TIGER hangs a subject on the finite verb, so it moves down the chain of auxiliaries to the main
-- one: "ist gesehen worden". The labels are in Albert and others, TIGER Annotationsschema (2003).
with nodes as (
    select * replace (lower(dep) as dep) from {{ words }}
),

complements as (
    select
        own.sentence,
        own.head as auxiliary,
        min(own.position) as verb,
        bool_or(own.tag = 'VVPP' and regexp_matches(above.word, '^w(ird|irst|erde|urde|ürde|ard|orden)')) as is_passive
    from nodes as own
    inner join nodes as above on above.sentence = own.sentence and above.position = own.head
    -- A clause with a subject of its own is no part of the chain.
    anti join (select sentence, head from nodes where dep = 'sb') as subjects
        on subjects.sentence = own.sentence and subjects.head = own.position
    where own.dep = 'oc' and above.pos = 'AUX'
    group by own.sentence, own.head
)

select
    own.* replace (
        case
            when own.dep = 'sb' and (first.is_passive or second.is_passive or third.is_passive) then 'nsubjpass'
            when own.dep = 'sb' then 'nsubj'
            when own.dep in ('oa', 'oa2') then 'dobj'
            when own.dep = 'pd' then 'acomp'
            when own.dep = 'cj' then 'conj'
            when own.dep = 'ag' or (own.dep = 'nk' and own.tag = 'PPOSAT') then 'poss'
            when own.dep in ('mo', 'mnr', 'op', 'pg', 'sbp', 'cvc') and own.pos = 'ADP' then 'prep'
            when own.dep in ('mo', 'mnr') and own.pos in ('ADV', 'ADJ') then 'advmod'
            when own.dep = 'nk' and above.pos = 'ADP' then 'pobj'
            when own.dep = 'nk' and own.pos in ('ADJ', 'NUM') then 'amod'
            when own.dep in ('nk', 'pnc') and own.pos in ('NOUN', 'PROPN') then 'compound'
            else own.dep
        end as dep,
        case
            when own.dep = 'cj' and above.dep = 'cd' then above.head
            when own.dep in ('sb', 'oa', 'mo', 'op', 'sbp') then coalesce(third.verb, second.verb, first.verb, own.head)
            else own.head
        end as head
    )
from nodes as own
left join nodes as above on above.sentence = own.sentence and above.position = own.head
left join complements as first on first.sentence = own.sentence and first.auxiliary = own.head
left join complements as second on second.sentence = own.sentence and second.auxiliary = first.verb
left join complements as third on third.sentence = own.sentence and third.auxiliary = second.verb
