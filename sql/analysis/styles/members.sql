-- One row per document of one text, with its item.
select document, item from {{ numbered }} where text_number = {{ number }}
