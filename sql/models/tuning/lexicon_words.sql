-- One row per word that a model knows, without its symbols.
select word from {{ vocabulary }}
where id > {{ UNK }}
