-- One row per token number that is punctuation.
select token from {{ spellings }} where is_punctuation
