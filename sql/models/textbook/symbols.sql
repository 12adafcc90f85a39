-- One row per word of a text that looks like a symbol. Without ids, the two cannot be told apart.
select word from {{ word_counts }}
where word in ({{ symbols }})
order by word
