-- One row per match of a pattern. A query that leaves `text` out does not pay for it.
select document, sentence, opens as position, closes - opens + 1 as length, text
from {{ matches }}
inner join (select sentence, document from {{ sentences }}) as numbers using (sentence)
left join (
    select sentence, opens, any_value(regexp_replace(quote[starts + 1:ends], '[ \t]*[\r\n][ \t\r\n]*', ' ', 'g')) as text
    from {{ spans }}
    group by sentence, opens
) as written using (sentence, opens)
