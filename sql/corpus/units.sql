-- One row per sentence, paragraph or document of a text: whichever the columns tell apart.
select distinct {{ columns | sql }} from {{ sentences }}
