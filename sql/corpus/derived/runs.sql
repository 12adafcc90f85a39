-- One row per match and sentence that it opens or closes in, with its positions there.
select sentence, opens, if(sentence = last_sentence, closes, opens) as closes from {{ matches }}
union all
select last_sentence, closes, closes from {{ matches }} where sentence < last_sentence
limit {{ most }}
