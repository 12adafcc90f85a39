-- One row per text, keyword and block, in that order.
select * exclude (place) from {{ positions }}
order by place, word, block
