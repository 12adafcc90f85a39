"""tomotopy's LDA on passages, with the words that `lmsql topics` keeps: FILE STOP_WORD..."""

import json
import sys
from collections import Counter
from pathlib import Path

import tomotopy

with Path(sys.argv[1]).open(encoding="utf-8") as lines:
    passages = [json.loads(line)["words"] for line in lines]
spread = Counter(word for words in passages for word in set(words))
kept = {w for w, n in spread.items() if 5 <= n <= len(passages) / 4 and any(map(str.isalpha, w))}
kept -= set(sys.argv[2:])

model = tomotopy.LDAModel(k=20, seed=0)
for words in passages:
    model.add_doc([word for word in words if word in kept])
model.train(500)
firsts = ([word for word, _ in model.get_topic_words(topic, 10)] for topic in range(model.k))
print(json.dumps([{"words": " ".join(words)} for words in firsts]))
