-- One row per draw, with the word that its uniform number lands on, from whole distributions.
with allowed as (
    select *, probability / max(probability) over (partition by context) as relative
    from {{ distributions }}
    where probability > 0 and word not in ({{ barred }})
),

weighted as (
{% if temperature %}
    select context, word, power(relative, {{ 1 / temperature }}) as weight from allowed
{% else %}
    select context, min(word) as word, 1e0 as weight from allowed where relative = 1 group by context
{% endif %}
),

running as (
    select
        *,
        sum(weight) over (partition by context order by word) / sum(weight) over (partition by context) as reach
    from weighted
)

select draw, min(word) as word
from {{ draws }}
inner join running using (context)
where reach > uniform
group by draw
