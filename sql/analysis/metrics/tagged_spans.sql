-- One row per entity on one side, read as conlleval does: an I- or E- that has nothing to
-- continue opens an entity, so BIO, IOB1 and BIOES need no telling apart.
with marked as (
    select
        token,
        label,
        prefix in ('B', 'S')
        or lag(prefix, 1, 'O') over sentence_so_far in ('E', 'S', 'O')
        or lag(label) over sentence_so_far <> label as opens
    from (
        select sentence, token, {{ side | sql }} as label, {{ side | sql }}_prefix as prefix
        from {{ tags }}
    ) as one_side
    window sentence_so_far as (partition by sentence order by token)
),

numbered as (
    select token, label, count(case when opens then 1 end) over (order by token) as entity
    from marked
    where label is not null
)

select label, min(token) as first_token, max(token) as last_token
from numbered
group by entity, label
