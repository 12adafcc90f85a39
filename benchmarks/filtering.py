"""`filter` against a Python loop over json and kenlm.Model, and its memory on a longer input."""

from pathlib import Path

from benchmarks import kenlm
from benchmarks.environments import peer_python
from benchmarks.harness import Answer, Benchmark, Settings, Side
from benchmarks.index import indexed, peer_models
from benchmarks.inputs import short_documents
from benchmarks.processes import Command, lmsql, shell

SCRIPT = Path(__file__).with_name("filter_script.py")
MOST = "500"
# Counts the records and sums their last field. KenLM's floats may tip a record over the threshold.
_TALLY: Command = [
    "awk",
    "-F:",
    '{ total += $NF } END { printf "%d %.3f", NR, total }',
    "kept.jsonl",
]


def prepare(settings: Settings) -> list[Benchmark]:
    documents, warehouse = short_documents(settings), indexed(settings)

    def ours(name: str, copies: int) -> Side:
        command = lmsql("filter", "model", *[documents] * copies, "--max-perplexity", MOST)
        return _side(name, [*command, *warehouse])

    python = peer_python(settings.cache / "modules", "kenlm", kenlm.VERSION)
    peer = _side(
        "json and kenlm", [python, "-P", SCRIPT, peer_models(settings)[1], documents, MOST]
    )
    job = "Filter 10M tokens of short documents by perplexity"
    return [
        Benchmark(job, ours("lmsql filter", 1), peer, tolerance=1e-4, at_most=1),
        Benchmark(
            "Filter 50M tokens against 10M. The peaks include the index's mapped pages",
            ours("filter 50M", 5),
            ours("filter 10M", 1),
            tolerance=None,
            at_most=5,
        ),
    ]


def _side(name: str, command: Command) -> Side:
    return Side(name, {"filter": shell('"$@" > kept.jsonl', *command), "tally": _TALLY}, _answer)


def _answer(output: str) -> Answer:
    kept, total = map(float, output.split())
    return {"kept": kept, "mean perplexity": total / kept}
