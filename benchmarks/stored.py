"""Jobs on either side of a stored model: writing it as ARPA, and one predict."""

import re
import shutil
from functools import cache
from pathlib import Path

from benchmarks import kenlm
from benchmarks.harness import Answer, Benchmark, Settings, Side, no_answer
from benchmarks.inputs import HeldOut, novel, tokenized_library
from benchmarks.perplexity import ORDER, lmsql_side
from benchmarks.processes import Command, lmsql, run, shell

ESTIMATE = '"$1" -o "$2" -S 2G -T . < "$3" > "$4"'
_HEADER = ["head", "-n", "8", "model.arpa"]


def arpa(settings: Settings) -> list[Benchmark]:
    text, programs = tokenized_library(settings), kenlm.install(settings.cache)
    steps = lmsql_side(text).steps
    ours = {
        "add": steps["add train"],
        "train": steps["train"],
        "export": lmsql("export", "model", "model.arpa"),
        "head": _HEADER,
    }
    peer = {
        "lmplz": shell(ESTIMATE, programs.lmplz, ORDER, text.train, "model.arpa"),
        "head": _HEADER,
    }
    job = "Tokenized text to an ARPA file"
    return [Benchmark(job, Side("lmsql", ours, _sizes), Side("lmplz", peer, _sizes), at_most=1)]


def predicting(settings: Settings) -> list[Benchmark]:
    def side(name: str, text: HeldOut) -> Side:
        command = lmsql("predict", "model", "--after", "of the", *trained(settings.cache, text))
        return Side(name, {"predict": command}, no_answer)

    return [
        Benchmark(
            "One predict on a model of five volumes, against one on a novel's",
            side("five volumes", tokenized_library(settings, 5)),
            side("a novel", HeldOut(novel(settings, "train"), novel(settings, "test"))),
            tolerance=None,
            at_most=2,
        )
    ]


@cache
def trained(cache_folder: Path, text: HeldOut) -> Command:
    """The option that names a warehouse with the model in it, made anew by today's lmsql."""
    folder = cache_folder / f"stored-{text.train.parent.name}"
    shutil.rmtree(folder, ignore_errors=True)
    folder.mkdir()
    for command in list(lmsql_side(text).steps.values())[:-1]:
        run(command, folder)
    return ["--warehouse", folder / "warehouse"]


def _sizes(header: str) -> Answer:
    return {f"{n}-grams": int(size) for n, size in re.findall(r"ngram (\d+)=(\d+)", header)}
