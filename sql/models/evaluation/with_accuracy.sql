-- One row per model and text, with the shares of its predictions that were first or in the first five.
select * from {{ rows }} as figures
left join {{ accuracies }} as accuracies using (place)
