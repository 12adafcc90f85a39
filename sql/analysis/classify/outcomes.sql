-- One row per document, with what the accuracy is counted from.
select document, predicted, actual, correct from {{ verdicts }}
