-- The rows of a corpus's tokens that are in a text.
select * from {{ rows }} as own
{% if voiced %}
semi join (select * from {{ voiced }} where token <> 0) as voiced using (sentence, position)
{% endif %}
{% if subset %}
where sentence in (select sentence from {{ subset }})
{% endif %}
