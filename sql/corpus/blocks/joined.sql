-- One row per document and block, where each joins so many smaller ones.
select document, block // {{ each }} as block, sum(tokens) as tokens, sum(words) as words, min(opens) as opens, max(closes) as closes
from {{ blocks }}
group by document, block // {{ each }}
