"""Today's lmsql against earlier releases, which are installed from this repository's history."""

import json
import sys
from dataclasses import replace
from pathlib import Path

from benchmarks.environments import peer_python
from benchmarks.harness import Benchmark, Settings, Side
from benchmarks.inputs import tokenized_library, volumes
from benchmarks.perplexity import lmsql_side
from benchmarks.processes import lmsql

FIRST, LAST = "885669c", "24d2242"
HERE = Path(__file__).resolve().parent


def perplexity(settings: Settings) -> list[Benchmark]:
    ours = lmsql_side(tokenized_library(settings))
    job = f"Tokenized text to perplexity (library volumes: {settings.volumes})"
    return [Benchmark(job, ours, _released(settings, ours), at_most=1 / 1.3)]


def loading(settings: Settings) -> list[Benchmark]:
    """The rules for tokens differ a little, so the counts do too."""
    command = lmsql("add", "raw", *volumes(settings.data, 1), "--format", "json")
    ours = Side("add", {"add": command}, lambda output: {"tokens": json.loads(output)[0]["tokens"]})
    return [Benchmark("Load a raw volume", ours, _released(settings, ours), None, at_most=1.1)]


def small_calls(settings: Settings) -> list[Benchmark]:
    def side(name: str, python: str | Path, call: str, kind: str) -> Side:
        book = settings.data / "books" / "frankenstein.txt"
        script = [python, HERE / "small_call_script.py", book, call, kind]
        return Side(name, {call: script}, json.loads, times_itself=True)

    return [
        Benchmark(
            f"Small calls of {call} in one process, with {kind} arguments",
            side(f"{call}, {kind}", sys.executable, call, kind),
            side("first release", _python(settings), call, kind),
            at_most=1 / 3,
        )
        for call in ("ngrams", "predict")
        for kind in ("the same", "new")
    ]


def program(settings: Settings, commit: str = FIRST) -> Path:
    return _python(settings, commit).with_name("lmsql")


def _python(settings: Settings, commit: str = FIRST) -> Path:
    source = f"git+file://localhost{HERE.parent.as_posix()}@{commit}"
    return peer_python(settings.cache, "lmsql", commit, requirement=source)


def _released(settings: Settings, side: Side) -> Side:
    steps = {label: [program(settings), *command[1:]] for label, command in side.steps.items()}
    return replace(side, name="first release", steps=steps)
