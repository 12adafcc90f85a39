-- One row per model and text, with how often the word that came was its first guess, or among its
-- first five. A model that cannot rank its words has neither.
with accuracies as (
    select -1 as place, cast(null as double) as top_1_accuracy, cast(null as double) as top_5_accuracy
{% for guesses in guessed %}
{% if guesses %}
    union all
    select
        {{ loop.index0 }},
        count(case when guess = 1 then 1 end) / nullif(count(*), 0),
        count(guess) / nullif(count(*), 0)
    from {{ guesses }}
{% endif %}
{% endfor %}
)

select * from {{ rows }} as figures
left join accuracies using (place)
