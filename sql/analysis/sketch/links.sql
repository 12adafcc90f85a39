-- One row per pair of words in a grammatical relation: the one that governs, and the other.
-- Universal Dependencies makes content words the heads. spaCy's English labels make a preposition
-- and "be" the heads, so those are passed through here, and both give the same pairs.
with nodes as (
    select sentence, position, head, {{ unit | sql }} as word, pos, lower(dep) as dep, split_part(lower(dep), ':', 1) as kind
    from {{ words }}
    where dep is not null and not is_punctuation
),

arcs as (
    select own.*, above.word as head_word, above.pos as head_pos, above.dep as head_dep, above.head as head_head
    from nodes as own
    inner join nodes as above on above.sentence = own.sentence and above.position = own.head
),

-- What marks a head as a complement of "be", or as the object of a preposition.
markers as (
    select
        sentence,
        head,
        bool_or(kind = 'cop') as has_copula,
        arg_min(position, position) filter (where kind in ('acomp', 'attr')) as complement,
        string_agg(lower(word), '_' order by position) filter (where kind = 'case' and pos is distinct from 'PART') as preposition
    from nodes
    where kind in ('cop', 'acomp', 'attr', 'case')
    group by sentence, head
),

-- Each link by the positions of its two words.
placed as (
    select
        arcs.sentence,
        case
            when dep in ('nsubj:pass', 'nsubjpass') then 'passive_subject'
            when kind = 'nsubj' and (above.has_copula or above.complement is not null) then 'predicate'
            when kind = 'nsubj' then 'subject'
            when kind in ('obj', 'dobj') then 'object'
            when kind in ('amod', 'advmod', 'nummod') then 'modifier'
            when dep in ('compound', 'nn') then 'noun_modifier'
            when dep in ('nmod:poss', 'det:poss', 'poss') then 'possessor'
            when kind in ('nmod', 'obl') then 'prep_' || own.preposition
            when kind = 'pobj' and head_dep in ('prep', 'agent', 'dative') then 'prep_' || lower(head_word)
            when kind = 'conj' then 'and/or'
        end as relation,
        case
            when relation = 'predicate' then position
            when kind = 'pobj' then head_head
            -- Each item of a list is paired with the one before it.
            when kind = 'conj' then coalesce(lag(position) over (partition by arcs.sentence, arcs.head, kind order by position), arcs.head)
            else arcs.head
        end as governor,
        if(relation = 'predicate', coalesce(above.complement, arcs.head), position) as dependent
    from arcs
    left join markers as above on above.sentence = arcs.sentence and above.head = arcs.head
    left join markers as own on own.sentence = arcs.sentence and own.head = arcs.position
)

select
    placed.sentence,
    relation,
    governor.word as governor,
    governor.position as governor_position,
    dependent.word as dependent,
    dependent.position as dependent_position
from placed
inner join nodes as governor on governor.sentence = placed.sentence and governor.position = placed.governor
inner join nodes as dependent on dependent.sentence = placed.sentence and dependent.position = placed.dependent
where relation is not null
