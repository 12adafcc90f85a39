-- One row: how many paragraphs have too many names to pair.
select count(distinct passage) as paragraphs from {{ present }} where names > {{ most }}
