-- One row per document that has most of its words in the training text.
select document from {{ totals }} where word_share > 0.5
