"""Ad-hoc SQL in one process, with the derived tables built and a new word each time."""

import json
import shutil
import sys
from pathlib import Path

from benchmarks import release
from benchmarks.harness import Benchmark, Settings, Side
from benchmarks.inputs import volumes
from benchmarks.processes import lmsql, run

_SCRIPT = Path(__file__).with_name("sql_script.py")
_PLAIN = """
    attach 'table.duckdb' as plain;
    create table plain.tokens as from tokens;
    create table plain.documents as select * exclude (text) from documents
"""


def views(settings: Settings) -> list[Benchmark]:
    folder = _indexed(settings, 5)
    run(lmsql("sql", _PLAIN), folder)
    program = release.program(settings, release.LAST)
    earlier = _emptied(settings.cache / "sql-released")
    run([program, "add", "lib", *volumes(settings.data, 5)], earlier)
    twelve = "The median of twelve queries on 50M tokens"
    table = _side("a plain table", "tokens", "table", folder)
    return [
        Benchmark(twelve, _side("lmsql", "tokens", "lmsql", folder), table, at_most=3),
        Benchmark(twelve, _side("a catalog file", "tokens", "catalog", folder), table, at_most=3),
        Benchmark(
            "The bigrams that start with a word, in 50M tokens",
            _side("lmsql", "bigrams", "lmsql", folder),
            _side("last release", "bigrams", "lmsql", earlier, program.with_name("python")),
            at_most=1 / 50,
        ),
    ]


def macros(settings: Settings) -> list[Benchmark]:
    folder = _indexed(settings, 1)
    run(lmsql("train", "model", "lib"), folder)
    run(lmsql("catalog", "catalog.duckdb"), folder)
    counting = [
        Benchmark(
            f"The {job} of 10M tokens",
            _side(name, job, side, folder),
            _side("lmsql sql", job, "lmsql", folder),
            at_most=at_most,
        )
        for job in ("2-grams", "3-grams")
        for name, side, at_most in [("by author", "grouped", 1.5), ("a catalog file", "catalog", 3)]
    ]
    scoring = Benchmark(
        "The perplexity of each of 100,000 sentences",
        _side("in SQL", "perplexity", "scalar", folder),
        _side("a loaded model", "perplexity", "loaded", folder),
        at_most=1.5,
    )
    return [*counting, scoring]


def _side(
    name: str, job: str, side: str, folder: Path, python: str | Path = sys.executable
) -> Side:
    return Side(name, {job: [python, _SCRIPT, job, side, folder]}, json.loads, times_itself=True)


def _indexed(settings: Settings, count: int) -> Path:
    """A folder with a warehouse of so many volumes, and its catalog file."""
    folder = _emptied(settings.cache / f"sql-{count}")
    run(lmsql("add", "lib", *volumes(settings.data, count)), folder)
    run(lmsql("index", "lib"), folder)
    run(lmsql("catalog", "catalog.duckdb"), folder)
    return folder


def _emptied(folder: Path) -> Path:
    shutil.rmtree(folder, ignore_errors=True)
    folder.mkdir()
    return folder
