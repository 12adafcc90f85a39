"""Searches of 50M tokens that have their derived tables, and the building of those."""

import json
import sys
from collections.abc import Iterator
from pathlib import Path
from tempfile import TemporaryDirectory

from benchmarks import billion, release
from benchmarks.environments import peer_python
from benchmarks.grammar import PATTERNS
from benchmarks.harness import Answer, Benchmark, Settings, Side, no_answer
from benchmarks.inputs import tokenized_library, volumes
from benchmarks.processes import Command, lmsql, run

HERE = Path(__file__).resolve().parent
POLARS_CORPUS, TOKENGRAMS = "0.2.0", "0.3.3"
# Each call of search_script.py, and how many times as fast as the last release it must be.
_GAINS = {"collocates": 30, "trends": 30, "pattern": 30, "sorted": 10}
_TIMES = 10
_WORDS = """select sentence, word as token from tokens where corpus = 'text'
order by sentence, position"""
_TENTH = """select text from documents
where corpus = 'text' and document % 10 = 0 order by document"""
_PHRASES = """select string_agg(word, ' ' order by position) as text from tokens
where corpus = 'text' and sentence % 250 = 0 and position <= 12 and not is_punctuation
group by sentence having count(*) = 12 order by sentence limit 1000"""


def against_the_release(settings: Settings) -> list[Benchmark]:
    ours, python = _warehouse(settings), release.program(settings, release.LAST).with_name("python")
    theirs = _library(settings, "search of the last release", [python, "-m", "lmsql"])

    def page(name: str, python: str | Path, warehouse: Path) -> Side:
        script: Command = [python, "-P", HERE / "workbench_script.py", "whole", "the cottage"]
        options: Command = ["--warehouse", warehouse, "--warm-on", "tenth"]
        return Side(name, {"page": [*script, *options]}, json.loads, times_itself=True)

    calls = [
        Benchmark(
            f"A new word in 50M tokens: {call}",
            _calls(call, ours, call),
            _calls("last release", theirs, call, python=python, times=1),
            None,
            1 / gain,
        )
        for call, gain in _GAINS.items()
    ]
    pages = page("serve", sys.executable, ours), page("last release", python, theirs)
    return [*calls, Benchmark("A search page and its panels, on 50M tokens", *pages, None, 1 / 10)]


def against_peers(settings: Settings) -> list[Benchmark]:
    warehouse, tokens = _warehouse(settings), settings.cache / "search-tokens.parquet"
    if not tokens.exists():
        run(lmsql("sql", _WORDS, "--output", tokens, "--warehouse", warehouse), settings.cache)
    polars_corpus = peer_python(settings.cache, "polars-corpus", POLARS_CORPUS)
    tokengrams = peer_python(settings.cache, "tokengrams", TOKENGRAMS, "polars", "numpy")
    patterns = [
        Benchmark(
            f"{pattern} in 50M tokens",
            _calls("concordance", warehouse, pattern, times=2),
            _timed(
                "polars-corpus", [polars_corpus, HERE / "polars_corpus_script.py", tokens, pattern]
            ),
            None,
            1 / 3,
        )
        for pattern in PATTERNS
    ]
    copy: list[Command] = [["cp", "-R", warehouse, "warehouse"], lmsql("index", "text", "--drop")]
    building = Benchmark(
        "Building all that searches need, for 50M tokens; `bytes` may be 1.5 times the peer's",
        _timed(
            "first use", [sys.executable, HERE / "places_script.py", "warehouse", "text"], *copy
        ),
        _timed("tokengrams", [tokengrams, HERE / "tokengrams_script.py", tokens]),
        None,
        1,
    )
    every_table = Side("index", {"index": lmsql("index", "text", "--format", "json")}, _bytes, copy)
    return [*patterns, building, Benchmark("Every derived table", every_table, building.peer, None)]


def _bytes(output: str) -> Answer:
    return {"bytes": json.loads(output)[0]["bytes"]}


def growth(settings: Settings) -> list[Benchmark]:
    """More phrases, and more text."""
    warehouse, listed = _warehouse(settings), settings.cache / "search-phrases.txt"
    at: Command = ["--warehouse", warehouse]
    rows = json.loads(run(lmsql("sql", _PHRASES, "--format", "json", *at), settings.cache).output)
    listed.write_text("\n".join(row["text"] for row in rows), encoding="utf-8")

    def counting(name: str, *arguments: str | Path) -> Side:
        return Side(name, {"count": lmsql("count", "text", *arguments, *at)}, no_answer)

    phrases = counting("count --list", "--list", listed), counting("one count", "cottage")
    return [
        Benchmark(f"{len(rows):,} phrases of 12 words in 50M tokens", *phrases, None, 3),
        *(
            Benchmark(
                f"A word with 200 uses in ten times the text: {call}",
                _calls("50M tokens", warehouse, call),
                _calls("a tenth", warehouse, call, corpus="tenth"),
                None,
                3,
            )
            for call in ("count", "concordance", "collocates")
        ),
    ]


def on_a_billion(settings: Settings) -> Iterator[str]:
    """The build must stay under 4 GB, and a search take at most 10 times what it does on 50M."""
    small, library = _warehouse(settings), tokenized_library(settings, 5)
    with TemporaryDirectory(prefix="billion-", dir=settings.cache) as name:
        folder = Path(name)
        run([sys.executable, billion.SCRIPT, library.train, "text.txt"], folder)
        run(lmsql("add", "text", "text.txt", "--tokenizer", "whitespace"), folder)
        (folder / "text.txt").unlink()
        built = run([sys.executable, HERE / "places_script.py", "warehouse", "text"], folder)
        size = json.loads(built.output)["bytes"]
        yield (
            f"Building: {built.seconds:.0f} s, {built.peak_bytes / 1e6:.0f} MB of memory, "
            f"{size / 1e9:.1f} GB stored"
        )
        for call in ("concordance", "collocates"):
            large, usual = (
                json.loads(run(_calls(call, each, call).steps["calls"], folder).output)["seconds"]
                for each in (folder / "warehouse", small)
            )
            yield f"{call}: {large:.2f} s, {large / usual:.1f} times the {usual:.2f} s on 50M"


def _timed(name: str, command: Command, *setup: Command) -> Side:
    def last_line(output: str) -> Answer:
        """A peer may print its progress first."""
        return dict(json.loads(output.splitlines()[-1]))

    return Side(name, {"calls": command}, last_line, setup, times_itself=True)


def _calls(
    name: str,
    warehouse: Path,
    call: str,
    corpus: str = "text",
    python: str | Path = sys.executable,
    times: int = _TIMES,
) -> Side:
    script = HERE / "search_script.py"
    return _timed(name, [python, "-P", script, warehouse, corpus, call, str(times)])


def _warehouse(settings: Settings) -> Path:
    warehouse = _library(settings, "search", lmsql())
    for corpus in ("text", "tenth"):
        run(lmsql("index", corpus, "--warehouse", warehouse), settings.cache)
    return warehouse


def _library(settings: Settings, name: str, program: Command) -> Path:
    """A warehouse with five volumes as `text`, and every tenth book as `tenth`. It is kept."""
    warehouse = settings.cache / name
    if not warehouse.exists():
        with TemporaryDirectory(dir=settings.cache) as draft:
            folder = Path(draft)
            run([*program, "add", "text", *volumes(settings.data, 5)], folder)
            run([*program, "sql", _TENTH, "--output", "tenth.jsonl"], folder)
            run([*program, "add", "tenth", "tenth.jsonl"], folder)
            (folder / "warehouse").rename(warehouse)
    return warehouse
