-- The rows of the documents that have a label, each with a number for its label.
with labelled_sentences as (
    select sentence, label_number
    from {{ sentences }} as sentences
    inner join {{ labels }} as labels using (document)
)

select * from {{ rows }} as own
inner join labelled_sentences using (sentence)
