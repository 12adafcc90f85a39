-- One row per match of a pattern, in reading order. A line break in it becomes a space.
select
    document,
    sentence,
    opens as position,
    closes - opens + 1 as length,
    regexp_replace(quote[starts + 1:ends], '[ \t]*[\r\n][ \t\r\n]*', ' ', 'g') as text,
    {{ corpus }} as corpus
from {{ spans }}
inner join (select sentence, document from {{ quoted }}) as numbers using (sentence)
order by line
