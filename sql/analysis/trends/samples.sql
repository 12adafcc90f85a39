-- One row per sample that has words, with its period.
with sizes as (
    select sample, any_value(document) as document, count(*) as words from {{ running }} group by sample
)

{% if periods %}
select sample, period, place, words from sizes
inner join {{ periods }} as periods using (document)
{% else %}
select sample, sample // {{ blocks_a_bin }} + 1 as period, period as place, words from sizes
{% endif %}
