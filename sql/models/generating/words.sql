-- One row per id that was drawn, with its word.
select id, word from {{ vocabulary }} where id in ({{ ids }})
