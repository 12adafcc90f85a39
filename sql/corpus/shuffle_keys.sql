-- One row per unit, with a key that sorts it into a seeded order.
select *, md5({{ seed }} || ':' || unit) as shuffle_key from {{ units }}
