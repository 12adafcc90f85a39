-- One row per match of a term. Single words, however many, take one pass over the tokens.
{% for number, matches in searches %}
select {{ number }} as term, sentence, opens, closes from {{ matches }}
{% if conditions or not loop.last %}
union all
{% endif %}
{% endfor %}
{% if conditions %}
select * from (
    select
        unnest([
{% for number, condition in conditions %}
            if({{ condition }}, {{ number }}, null){{ comma(loop) }}
{% endfor %}
        ]) as term,
        sentence,
        position as opens,
        position as closes
    from {{ tested }}
    where {{ conditions | map("last") | join(" or ") | sql }}
) as met
where term is not null
{% endif %}
