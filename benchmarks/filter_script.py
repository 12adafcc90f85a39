"""Filtering as a few lines of Python do it: filter_script.py MODEL INPUT MOST > OUTPUT."""

import json
import sys
from pathlib import Path

import kenlm

model, most = kenlm.Model(sys.argv[1]), float(sys.argv[3])
with Path(sys.argv[2]).open(encoding="utf-8") as lines:
    for line in lines:
        record = json.loads(line)
        log10_probability = predictions = 0
        for sentence in record["text"].split("\n"):
            log10_probability += model.score(sentence)
            predictions += sentence.count(" ") + 2
        record["perplexity"] = 10 ** (-log10_probability / predictions)
        if record["perplexity"] <= most:
            print(json.dumps(record, ensure_ascii=False))
