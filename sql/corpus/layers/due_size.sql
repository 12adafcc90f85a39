-- One row: how much there is to tag.
select count(*) as sentences, cast(sum(tokens) as bigint) as tokens from {{ due }}
