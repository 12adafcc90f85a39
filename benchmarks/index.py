"""An indexed model against KenLM's binary one: building it, and scoring in bulk and one by one."""

import json
import sys
from pathlib import Path

from benchmarks import kenlm
from benchmarks.environments import peer_python
from benchmarks.harness import Benchmark, Settings, Side
from benchmarks.inputs import tokenized_library, tokenized_volume
from benchmarks.perplexity import ORDER, kenlm_answer, lmsql_answer
from benchmarks.processes import Command, lmsql, run, shell
from benchmarks.stored import ESTIMATE, trained

SCRIPT = Path(__file__).with_name("sentence_script.py")


def building(settings: Settings) -> list[Benchmark]:
    arpa, binary = _peer_models(settings)
    warehouse = trained(settings.cache, tokenized_library(settings))
    build = lmsql("index", "model", "--format", "json", *warehouse)
    ours = Side(
        "lmsql index",
        {"index": build},
        lambda output: {"bytes": json.loads(output)[0]["bytes"]},
        setup=[lmsql("index", "model", "--drop", *warehouse)],
    )
    command: Command = [kenlm.install(settings.cache).build_binary, arpa, "model.binary"]
    peer = Side("build_binary", {"build": command}, lambda _: {"bytes": binary.stat().st_size})
    return [Benchmark("Build the lookup structure", ours, peer, tolerance=None, at_most=1)]


def scoring(settings: Settings) -> list[Benchmark]:
    """KenLM always reads the text. lmsql is timed reading it, and with it already stored."""
    query, binary = kenlm.install(settings.cache).query, _peer_models(settings)[1]
    warehouse, benchmarks = _indexed(settings), []
    for size, text, at_most in (
        ("10M", tokenized_volume(settings, settings.volumes % 5 + 1), 1),
        ("1M", tokenized_library(settings).test, 2.5),
    ):
        run(
            lmsql("add", size, text, "--tokenizer", "whitespace", "--replace", *warehouse),
            settings.cache,
        )
        peer = Side(
            "KenLM",
            {"query": shell('"$1" -v summary "$2" < "$3"', query, binary, text)},
            kenlm_answer,
        )
        for kind, name in (("file", str(text)), ("corpus", size)):
            command = lmsql("perplexity", "model", name, "--format", "json", *warehouse)
            ours = Side(f"{size} {kind}", {"perplexity": command}, lmsql_answer)
            job = f"Score a {kind} of {size} new tokens with an indexed model"
            benchmarks.append(Benchmark(job, ours, peer, at_most=at_most))
    return benchmarks


def sentence(settings: Settings) -> list[Benchmark]:
    text = tokenized_library(settings).test

    def side(name: str, python: str | Path, model: str | Path) -> Side:
        # Without -P, the script's `import kenlm` would find its neighbour.
        command: Command = [python, "-P", SCRIPT, name, model, text]
        return Side(name, {"score": command}, json.loads, times_itself=True)

    ours = side("lmsql", sys.executable, _indexed(settings)[-1])
    python = peer_python(settings.cache / "modules", "kenlm", kenlm.VERSION)
    peer = side("kenlm", python, _peer_models(settings)[1])
    return [Benchmark("Score sentences one by one, from Python", ours, peer, at_most=20)]


def _peer_models(settings: Settings) -> tuple[Path, Path]:
    text, programs = tokenized_library(settings), kenlm.install(settings.cache)
    arpa, binary = text.train.with_name("model.arpa"), text.train.with_name("model.binary")
    if not (arpa.exists() and binary.exists()):
        script = f'{ESTIMATE} && "$5" "$4" "$6.part" && mv "$6.part" "$6"'
        arguments = programs.lmplz, ORDER, text.train, arpa, programs.build_binary, binary
        run(shell(script, *arguments), binary.parent)
    return arpa, binary


def _indexed(settings: Settings) -> Command:
    warehouse = trained(settings.cache, tokenized_library(settings))
    run(lmsql("index", "model", *warehouse), settings.cache)
    return warehouse
