-- One row per token and term that it is a use of.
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
