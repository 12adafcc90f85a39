-- The same rows, with the text that they are of.
select {{ place }} as place, {{ text }} as text, * from {{ rows }}
