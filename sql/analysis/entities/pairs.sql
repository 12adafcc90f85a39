-- One row per pair of names, with how many paragraphs have both.
select a.name as name_a, b.name as name_b, count(*) as count
from {{ present }} as a
inner join {{ present }} as b on b.passage = a.passage and a.name < b.name
group by name_a, name_b
having count(*) >= {{ min_count }}
