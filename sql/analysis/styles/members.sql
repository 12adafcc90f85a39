-- One row per document of one text, with its item as the label to count by.
select document, item as label from {{ numbered }} where text_number = {{ number }}
