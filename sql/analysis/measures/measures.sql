-- One row per document or group, with its measures. A share of nothing is null.
select
    {{ key | sql }},
    cast(words as bigint) as words,
    cast(sentences as bigint) as sentences,
    words / sentences as sentence_length,
    letters / words as word_length,
    mattr,
    mtld,
    if(coalesce(language, {{ corpus_language }}) = 'en', 206.835 - 1.015 * words / sentences - 84.6 * syllables / words, null) as flesch,
    spoken_words / words as speech_share,
    language,
    repeated_lines / lines as repeated_line_share,
    repeated_line_characters / line_characters as repeated_line_character_share,
    repeated_paragraphs / paragraphs as repeated_paragraph_share,
    repeated_paragraph_characters / nullif(paragraph_characters, 0) as repeated_paragraph_character_share,
    bullet_lines / lines as bullet_line_share,
    ellipsis_lines / lines as ellipsis_line_share,
    punctuated_lines / lines as punctuated_line_share,
    short_lines / lines as short_line_share,
    boilerplate_lines / lines as boilerplate_line_share,
    alphabetic_words / words as alphabetic_share,
    symbols / nullif(words, 0) as symbol_ratio,
    cast(bit_count(coalesce(stop_words, 0)) as bigint) as stop_words,
    cast(curly_brackets as bigint) as curly_brackets,
    cast(lorem_ipsum as bigint) as lorem_ipsum,
    cast(lines as bigint) as lines,
    types
{%- for n in repeated_ngrams %},
    coalesce(letters_in_{{ n }}grams, 0) / letters as {{ ("top" if n < 5 else "repeated") | sql }}_{{ n }}gram_share
{%- endfor %}
{%- for column in categories %},
    1e6 * coalesce(category{{ loop.index0 }}, 0) / nullif(words, 0) as {{ column }}
{%- endfor %}

from {{ sums }}
