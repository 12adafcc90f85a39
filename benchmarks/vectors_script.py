"""Time the making of word vectors, and then score them by people's ratings of pairs of words.

RATINGS lmsql COMMAND...    or    RATINGS gensim SENTENCES
"""

import json
import os
import subprocess
import sys
import time
from pathlib import Path
from typing import Any

from scipy.spatial.distance import cosine
from scipy.stats import spearmanr


def by_lmsql(*command: str) -> tuple[float, Any]:
    import polars as pl

    started = time.perf_counter()
    subprocess.run(command, check=True, capture_output=True)
    seconds = time.perf_counter() - started
    [corpus] = json.loads(Path("warehouse/manifest.json").read_bytes())["corpora"]
    table = pl.read_parquet(Path("warehouse", corpus["derived"]["vectors"][0]["files"][0]["path"]))
    return seconds, dict(zip(table["word"], table["vector"].to_numpy(), strict=True))


def by_gensim(path: str) -> tuple[float, Any]:
    from gensim.models import Word2Vec

    with Path(path).open(encoding="utf-8") as lines:
        sentences = [[*map(sys.intern, json.loads(line)["words"])] for line in lines]
    started = time.perf_counter()
    model = Word2Vec(sentences, sg=1, min_count=10, epochs=5, workers=os.cpu_count() or 1)
    return time.perf_counter() - started, model.wv


seconds, vectors = by_lmsql(*sys.argv[3:]) if sys.argv[2] == "lmsql" else by_gensim(sys.argv[3])
answer = {"seconds": seconds}
for name, file in (("WordSim-353", "wordsim353.tsv"), ("SimLex-999", "simlex999.txt")):
    lines = Path(sys.argv[1], file).read_text(encoding="utf-8").lower().splitlines()
    rows = [line.split("\t") for line in lines if not line.startswith("#")]
    known = [(a, b, float(rating)) for a, b, rating in rows if a in vectors and b in vectors]
    found = [1 - cosine(vectors[a], vectors[b]) for a, b, _ in known]
    answer[name] = float(spearmanr(found, [rating for _, _, rating in known])[0])
    answer[f"{name} pairs"] = len(known)
print(json.dumps(answer))
