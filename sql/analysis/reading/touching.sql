-- The matches that lie on a page, even in part.
select * from {{ matches }}
where last_sentence >= {{ first }} and sentence <= {{ last }}
