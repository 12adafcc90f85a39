-- One row if some words in a row are significantly typical of a side, and else none.
select side from {{ chosen }}
where significant and side = {{ side }}
{% for word in phrase %}
    and w{{ loop.index }} = (select id from {{ lexicon }} where word = {{ word }})
{% endfor %}
