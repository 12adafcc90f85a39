-- One row per short n-gram of the first text and place of it in the second, `shift` words further on.
-- A rare one is tried at all its places. A common one is tried only where it first stands, or
-- boilerplate would cost the square of its uses. `copies` are the uses in the text that has more.
with own as (
    select fingerprint, count(*) as own_uses from {{ ours }} group by fingerprint
),

counted as (
    select fingerprint, count(*) as uses, min(place) as first_place, max(place) as last_place
    from {{ theirs }} as theirs
    semi join own using (fingerprint)
    group by fingerprint
),

tried as (
    select fingerprint, place, document, greatest(uses, own_uses) - {{ 1 if is_self else 0 }} as copies
    from {{ theirs }} as theirs
    inner join counted using (fingerprint)
    inner join own using (fingerprint)
    where uses <= {{ few }} or place = first_place
{% if both_ways %}
        -- The first document to have it cannot be its own source.
        or place = last_place
{% endif %}
)

select
    hash(ours.document, tried.document) as chain,
    ours.document,
    tried.document as against_document,
    ours.place,
    tried.place - ours.place as shift,
    cast(copies as integer) as copies
from {{ ours }} as ours
inner join tried using (fingerprint)
{% if is_self %}
where tried.document {{ ("<>" if both_ways else "<") | sql }} ours.document
{% endif %}
