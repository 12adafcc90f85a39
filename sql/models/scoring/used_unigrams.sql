-- The unigrams of only those words that a text has.
select * from {{ unigrams }}
where word in (select id from {{ token_ids }})
