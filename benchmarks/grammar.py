"""`annotate` against spaCy alone, and patterns against the first release's phrase search."""

import os
import sys
from pathlib import Path

from benchmarks import release
from benchmarks.harness import Benchmark, Settings, Side, no_answer
from benchmarks.inputs import tokenized_volume
from benchmarks.processes import Command, lmsql, run

HERE = Path(__file__).resolve().parent
# Each pattern, and how many times a phrase search it may take.
PATTERNS = {'"of" "the" []': 1.5, '"was|were" []{0,2} ".+ed" "by"': 3, '"the" ".+ful|.+ous"+ []': 3}


def annotating(settings: Settings) -> list[Benchmark]:
    book = settings.data / "books" / "monte-cristo.txt"
    pipeline = os.environ.get("LMSQL_SPACY_MODEL", "en_core_web_sm")
    setup = [
        lmsql("add", "book", book),
        lmsql("sql", "select text from sentences order by sentence", "--output", "sentences.jsonl"),
    ]
    annotate = {"annotate": lmsql("annotate", "book", "--model", pipeline)}
    pipe: Command = [sys.executable, HERE / "pipe_script.py", pipeline, "sentences.jsonl"]
    ours, peer = (
        Side("annotate", annotate, no_answer, setup),
        Side("nlp.pipe", {"pipe": pipe}, no_answer, setup),
    )
    return [Benchmark("Tag, parse and find the names of a novel", ours, peer, None, at_most=1)]


def patterns(settings: Settings) -> list[Benchmark]:
    folder = settings.cache / "patterns"
    folder.mkdir(exist_ok=True)
    text, first = tokenized_volume(settings, 1), release.program(settings)
    run([first, "add", "books", text, "--tokenizer", "whitespace", "--replace"], folder)
    warehouse: Command = ["--warehouse", folder / "warehouse"]
    phrase = Side(
        "first release",
        {"phrase": [first, "concordance", "books", "of the *", *warehouse]},
        no_answer,
    )
    benchmarks = []
    for pattern, at_most in PATTERNS.items():
        search = lmsql("concordance", "books", "--cql", pattern, *warehouse)
        ours = Side(pattern, {"concordance": search}, no_answer)
        benchmarks.append(Benchmark("A pattern against a phrase", ours, phrase, None, at_most))
    return benchmarks
