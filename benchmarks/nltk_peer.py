"""Kneser-Ney against NLTK's `KneserNeyInterpolated`, on a sample that NLTK can finish.

The perplexities are close but not equal: NLTK pads with two symbols on each side, and has no
uniform floor, so it gives an unknown word nothing.
"""

import json
from itertools import islice
from pathlib import Path

from benchmarks.environments import peer_python
from benchmarks.harness import Benchmark, Settings, Side
from benchmarks.inputs import novel
from benchmarks.perplexity import lmsql_answer
from benchmarks.processes import lmsql

VERSION = "3.9.2"
ORDER, DISCOUNT = "3", "0.75"
TRAIN_SENTENCES, TEST_SENTENCES = 5000, 50


def prepare(settings: Settings) -> list[Benchmark]:
    train = _sample(settings, "train", TRAIN_SENTENCES)
    test = _sample(settings, "test", TEST_SENTENCES)
    selection = ["--tokenizer", "whitespace", "--unit", "form"]
    smoother = ["--order", ORDER, "--smoothing", "kneser-ney", "--discount", DISCOUNT]
    steps = {
        "train": lmsql("train", "model", train, *selection, *smoother),
        "perplexity": lmsql("perplexity", "model", test, "--format", "json"),
    }
    script = Path(__file__).with_name("nltk_script.py")
    peer = [
        peer_python(settings.cache, "nltk", VERSION),
        "-I",
        script,
        ORDER,
        DISCOUNT,
        train,
        test,
    ]
    benchmark = Benchmark(
        f"Kneser-Ney trigrams from {TRAIN_SENTENCES:,} sentences of Monte Cristo, "
        f"scored on {TEST_SENTENCES}",
        ours=Side("lmsql", steps, lmsql_answer),
        peer=Side("NLTK", {"fit and score": [*map(str, peer)]}, json.loads),
        tolerance=None,
    )
    return [benchmark]


def _sample(settings: Settings, part: str, sentences: int) -> Path:
    path = settings.cache / f"novel-{part}-{sentences}.txt"
    with novel(settings, part).open("rb") as lines:
        path.write_bytes(b"".join(islice(lines, sentences)))
    return path
