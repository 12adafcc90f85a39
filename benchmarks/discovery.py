"""`topics` against tomotopy's LDA, and `similar` against gensim's skip-gram: time, and quality.

Each side starts from text that lmsql has tokenized, and may use every core.
"""

import json
import math
import sys
from collections import defaultdict
from functools import cache, partial
from itertools import combinations
from pathlib import Path
from statistics import mean
from tempfile import TemporaryDirectory

from benchmarks.environments import peer_python
from benchmarks.harness import Answer, Benchmark, Settings, Side
from benchmarks.inputs import volumes
from benchmarks.processes import Command, lmsql, run
from lmsql.tokenize.languages.stopwords import stop_words

TOMOTOPY, GENSIM = "0.14.0", "4.4.0"
_WORDS_BY = (
    "select list(word order by sentence, position) as words from tokens "
    "where not is_punctuation group by {0} order by {0}"
)


def topics(settings: Settings) -> list[Benchmark]:
    addresses = settings.data / "addresses.csv.zst"
    add = lmsql("add", "text", addresses, "--passage", "300")
    passages = _word_lists(settings, "address-passages", add, "document")
    python = peer_python(settings.cache, "tomotopy", TOMOTOPY)
    script = Path(__file__).with_name("tomotopy_script.py")
    quality = partial(_quality, passages)
    ours = {"topics": lmsql("topics", "text", "--format", "json")}
    theirs: Command = [python, "-I", script, passages, *(stop_words("en") or [])]
    benchmark = Benchmark(
        "20 topics of the addresses. Coherence should reach 0.25, and diversity 0.9.",
        ours=Side("lmsql", ours, quality, setup=[lmsql("add", "text", addresses)]),
        peer=Side("tomotopy", {"train": theirs}, quality),
        tolerance=None,
        at_most=1 / 3,
    )
    return [benchmark]


def similar(settings: Settings) -> list[Benchmark]:
    add = lmsql("add", "text", *volumes(settings.data, 1))
    sentences = _word_lists(settings, "volume-sentences", add, "sentence")
    python = peer_python(settings.cache, "gensim", GENSIM)
    ratings = next(python.parents[1].glob("lib/*/site-packages/gensim/test/test_data"))
    script = Path(__file__).with_name("vectors_script.py")
    ours: Command = [sys.executable, script, ratings, "lmsql", *lmsql("similar", "text", "ship")]
    theirs: Command = [python, "-I", script, ratings, "gensim", sentences]
    benchmark = Benchmark(
        "Word vectors of one volume. Neither correlation with people's ratings should be lower.",
        ours=Side("lmsql", {"similar": ours}, json.loads, setup=[add], times_itself=True),
        peer=Side("gensim", {"train": theirs}, json.loads, times_itself=True),
        tolerance=None,
        at_most=1 / 5,
    )
    return [benchmark]


def _word_lists(settings: Settings, name: str, add: Command, unit: str) -> Path:
    """JSON Lines with the `words` of each document or sentence."""
    path = settings.cache / f"{name}.jsonl"
    if not path.exists():
        with TemporaryDirectory(prefix="input-", dir=settings.cache) as folder:
            run(add, Path(folder))
            run(lmsql("sql", _WORDS_BY.format(unit), "--output", path), Path(folder))
    return path


def _quality(passages: Path, output: str) -> Answer:
    """The mean NPMI of each topic's first ten words, and the share of those that are distinct."""
    having, total = _passages_having(passages)
    firsts = [row["words"].split()[:10] for row in json.loads(output)]

    def npmi(one: str, other: str) -> float:
        a, b = having[one], having[other]
        if not (both := (a & b).bit_count() / total):
            return -1
        return math.log(both * total**2 / a.bit_count() / b.bit_count()) / -math.log(both)

    words = [word for each in firsts for word in each]
    return {
        "coherence": mean(npmi(*pair) for each in firsts for pair in combinations(each, 2)),
        "diversity": len(set(words)) / len(words),
    }


@cache
def _passages_having(passages: Path) -> tuple[dict[str, int], int]:
    """For each word a bit for each passage, and the number of passages."""
    having: dict[str, int] = defaultdict(int)
    total = 0
    with passages.open(encoding="utf-8") as lines:
        for total, line in enumerate(lines, 1):
            for word in set(json.loads(line)["words"]):
                having[word] |= 1 << total
    return having, total
