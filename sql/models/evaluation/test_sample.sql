-- One row per held-out sentence.
select sentence from {{ held_out }} where is_held_out
