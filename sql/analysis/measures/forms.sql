-- One row per written form of a word, with all that the measures ask of it.
-- English syllables are runs of vowels, less silent endings, plus vowels that are said apart.
select
    token,
    cast(min(token) over (partition by word) as integer) as type,
    cast(length(form) as integer) as letters,
    cast(greatest(
        len(regexp_extract_all(word, '[aeiouyà-æè-ïò-öù-ü]+'))
        - regexp_matches(word, '([aeiouy][^aeiouy]*[^aeiouyl]|[aeiouylr]l|[gq]u)e(''s|s|d|ly|ments?|ful|less|ness)?$')::integer
        + regexp_matches(word, '([cgsxz]|[cs]h)e''?s$|[dt]ed$|[^aeiouyr]red$|[dst]n''t$|sms?$')::integer
        + len(regexp_extract_all(word, '[^cgstx]ia|[^cglnstx]io|[aeiouy]ing|[^gq]u[ao]|iet|[ct]iat')),
        1
    ) as integer) as syllables,
    regexp_matches(form, '\pL') as has_letter,
    -- A bit for each of Gopher's stop words.
    coalesce(1 << list_position(['the', 'be', 'to', 'of', 'and', 'that', 'have', 'with'], word), 0) as stop_word,
    word in ({{ english }}) as is_english
from {{ vocabulary }}
where not is_punctuation
