-- The rows of all the texts, one text after another.
select * exclude (place) from {{ rows }}
order by place{% if terms %}, list_position([{{ terms }}], term){% endif %}{{ then_by | sql }}
