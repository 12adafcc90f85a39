-- Only the rows whose history occurs among the predictions to be scored.
select * from {{ rows }}
semi join {{ predictions }} using ({{ history(n) }})
