"""spaCy alone, on a sentence a line: pipe_script.py PIPELINE SENTENCES.jsonl."""

import json
import sys
from pathlib import Path

import spacy

if __name__ == "__main__":
    folder = Path(sys.argv[1])
    inner = [each.parent for each in folder.glob("*/config.cfg")]
    nlp = spacy.load(inner[0] if len(inner) == 1 else sys.argv[1])
    lines = Path(sys.argv[2]).read_text(encoding="utf-8").split("\n")
    sentences = (" ".join(json.loads(line)["text"].split()) for line in lines if line)
    print(sum(map(len, nlp.pipe(sentences))))
