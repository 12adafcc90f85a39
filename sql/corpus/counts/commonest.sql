-- The rows that can be among the first by count, ties included, so only those get their words.
{% if per %}
with floors as (
    select {{ per | sql }}, list_min(max(count, {{ top }})) as least_count
    from {{ counts }}
    group by {{ per | sql }}
)

select counts.* from {{ counts }} as counts
inner join floors using ({{ per | sql }})
where count >= least_count
{% else %}
with leaders as (
    select count from {{ counts }} order by count desc limit {{ top }}
)

select * from {{ counts }}
where count >= (select min(count) from leaders)
{% endif %}
