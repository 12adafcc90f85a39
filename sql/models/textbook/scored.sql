-- One row per prediction.
select word, p{{ n }} as probability from {{ steps }}
