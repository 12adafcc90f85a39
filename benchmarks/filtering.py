"""`filter` against a Python loop over json and kenlm.Model, and its memory on a longer input."""

import json
import sys
from pathlib import Path

from benchmarks import kenlm
from benchmarks.environments import peer_python
from benchmarks.harness import Answer, Benchmark, Settings, Side
from benchmarks.index import indexed, peer_models
from benchmarks.inputs import short_documents
from benchmarks.processes import Command, lmsql, shell

SCRIPT = Path(__file__).with_name("filter_script.py")
MEMORY_SCRIPT = Path(__file__).with_name("own_memory_script.py")
MOST = "500"
# Counts the records and sums their last field. KenLM's floats may tip a record over the threshold.
_TALLY: Command = [
    "awk",
    "-F:",
    '{ total += $NF } END { printf "%d %.3f", NR, total }',
    "kept.jsonl",
]


def speed(settings: Settings) -> list[Benchmark]:
    documents = short_documents(settings)
    ours = lmsql("filter", "model", documents, "--max-perplexity", MOST, *indexed(settings))
    python = peer_python(settings.cache / "modules", "kenlm", kenlm.VERSION)
    # -P, since the kenlm.py beside the script would hide the package.
    peer: Command = [python, "-P", SCRIPT, peer_models(settings)[1], documents, MOST]
    job = "Filter 10M tokens of short documents by perplexity"
    sides = _side("lmsql filter", ours), _side("json and kenlm", peer)
    return [Benchmark(job, *sides, tolerance=1e-4, at_most=1)]


def memory(settings: Settings) -> list[Benchmark]:
    """The usual peak counts the pages of the index, which the system can take back."""
    warehouse = indexed(settings)

    def side(name: str, documents: Path) -> Side:
        command = lmsql("filter", "model", documents, *warehouse)
        return Side(name, {"filter": [sys.executable, MEMORY_SCRIPT, *command]}, json.loads)

    more = side("filter 50M", short_documents(settings, range(1, 6)))
    fewer = side("filter 10M", short_documents(settings))
    return [Benchmark("Filter's own memory, on 50M tokens and on 10M", more, fewer, None)]


def _side(name: str, command: Command) -> Side:
    return Side(name, {"filter": shell('"$@" > kept.jsonl', *command), "tally": _TALLY}, _answer)


def _answer(output: str) -> Answer:
    kept, total = map(float, output.split())
    return {"kept": kept, "mean perplexity": total / kept}
