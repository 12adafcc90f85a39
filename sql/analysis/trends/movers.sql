-- The words that rise most and those that fall most, in turn, from the first to the last.
with chosen as (
    select term, count, tau, q_value, row_number() over (partition by tau < 0 order by round(abs(tau), 9) desc, term) as rank
    from {{ tests }}
    where count >= {{ min_count }}
{% if level %}
        and q_value < {{ level }}
{% endif %}
{% if stopwords %}
        and term not in (select word from {{ stopwords }})
{% endif %}
{% if top %}
    order by rank, round(abs(tau), 9) desc, term
    limit {{ top }}
{% endif %}
)

select * exclude (rank) from chosen
order by round(tau, 9) desc, term
