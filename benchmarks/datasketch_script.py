"""The job of `dedup` with datasketch: datasketch_script.py THRESHOLD FILE.jsonl."""

import json
import re
import sys
from pathlib import Path

from datasketch import MinHash, MinHashLSH

WORD = re.compile(r"\w+(?:['’-]\w+)*")


def shingles(text: str) -> set[bytes]:
    words = WORD.findall(text.lower())
    return {" ".join(words[k : k + 5]).encode() for k in range(max(len(words) - 4, 1))}


threshold = float(sys.argv[1])
with Path(sys.argv[2]).open(encoding="utf-8") as lines:
    texts = [json.loads(line)["text"] for line in lines]

index, copies = MinHashLSH(threshold=threshold, num_perm=128), []
for number, signature in enumerate(MinHash.generator(map(shingles, texts), num_perm=128)):
    for earlier in sorted(index.query(signature)):
        ours, theirs = shingles(texts[number]), shingles(texts[earlier])
        if (similarity := len(ours & theirs) / len(ours | theirs)) >= threshold:
            copies.append({"document": number, "duplicate_of": earlier, "similarity": similarity})
            break
    index.insert(number, signature, check_duplication=False)
print(json.dumps(copies))
