-- The rows that belong to some documents.
select {{ columns | sql }} from {{ rows }}
where document in (select document from {{ documents }})
