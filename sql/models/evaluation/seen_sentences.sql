-- One row: how many of a text's sentences a model was trained on.
with seen as (
{% for text in trained %}
{% if not loop.first %}
    union
{% endif %}
    select sentence
    from {{ sentences }}
    where sentence <= {{ text.last }}
{% if text.part %}
        and sentence in (select sentence from {{ text.part }})
{% endif %}
{% endfor %}
)

select count(*) as sentences from seen
