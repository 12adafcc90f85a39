-- One row per word or n-gram, as a user sees it.
select
    concat_ws(' ', {{ series("word#.word", range(1, n + 1)) }}) as word,
    ngrams.* exclude ({{ words(n) }}{{ ("" if by_side else ", side") | sql }})
from {{ ngrams }} as ngrams
{% for k in range(1, n + 1) %}
inner join {{ lexicon }} as word{{ k }} on word{{ k }}.id = ngrams.w{{ k }} and not word{{ k }}.is_merged
{% endfor %}
