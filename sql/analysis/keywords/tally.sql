-- One row: how many words are listed, and how many of them were tested.
select count(*) as listed, count(q_value) as tested from {{ keywords }}
