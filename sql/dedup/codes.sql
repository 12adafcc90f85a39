-- One row per written form, with a random number of 56 bits for the word that it counts as.
-- The engines' own hashes differ, so this is read from the hex digits of an MD5.
with digests as (
    select token, is_punctuation, md5({{ seed }} || ':' || word) as digest from {{ spellings }}
)

select
    token,
    is_punctuation,
{% for k in range(14) %}
    {{ "+ " | sql if k else "" | sql }}cast(instr('123456789abcdef', substr(digest, {{ k + 1 }}, 1)) as bigint) * {{ 16 ** k }}
{% endfor %}
    as code
from digests
