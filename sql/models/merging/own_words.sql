-- One row per word and symbol of a model that stands alone, and so reads each as itself.
select id, id as own_id, 1e0 as part from {{ vocabulary }}
