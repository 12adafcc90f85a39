-- Below the shortest history, every outcome is as likely as the next.
select *, {% if is_closed %}case when word = '<UNK>' then 0 else 1 / {{ outcomes }} end{% else %}1 / {{ outcomes }}{% endif %} as p0 from {{ rows }}
