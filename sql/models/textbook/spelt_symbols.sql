-- One row per word of a text that is spelt like a symbol. In words, the two cannot be told apart.
select word from {{ word_counts }}
where word in ({{ symbols }})
order by word
