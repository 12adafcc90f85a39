"""Small jobs, where starting up is most of the time."""

import json
import shutil
import sys
from pathlib import Path

from benchmarks.errors import BenchmarkError
from benchmarks.harness import Benchmark, Settings, Side, no_answer
from benchmarks.inputs import add_novel
from benchmarks.processes import lmsql

HERE = Path(__file__).parent


def startup(settings: Settings) -> list[Benchmark]:
    floor = Side("import duckdb", {"python": [sys.executable, "-c", "import duckdb"]}, no_answer)
    helping = Side("lmsql --help", {"help": lmsql("--help")}, no_answer)
    listing = Side("lmsql list", {"list": lmsql("list")}, no_answer, add_novel(settings, "test"))
    novel = lmsql("add", "novel", settings.data / "books" / "frankenstein.txt")
    counting = Side("lmsql ngrams", {"ngrams": lmsql("ngrams", "novel")}, no_answer, [novel])
    return [
        Benchmark("Print the help", helping, floor, tolerance=None, at_most=2),
        Benchmark("List a warehouse", listing, floor, tolerance=None, at_most=2),
        Benchmark("Count a novel's words", counting, floor, tolerance=None, at_most=3),
    ]


def tidytext(settings: Settings) -> list[Benchmark]:
    if shutil.which("Rscript") is None:
        raise BenchmarkError(
            "This needs R and tidytext. On Debian: apt-get install r-cran-tidytext"
        )
    books = [settings.data / "books" / f"{name}.txt" for name in ("frankenstein", "monte-cristo")]
    return [
        Benchmark(
            'The five words after "the" in each raw novel',
            Side("lmsql", {"script": [sys.executable, HERE / "the_script.py", *books]}, json.loads),
            Side("tidytext", {"script": ["Rscript", HERE / "the_script.R", *books]}, json.loads),
            at_most=1 / 3,
        )
    ]
