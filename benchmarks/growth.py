"""Many corpora, appends or groups, against few. The times are processor time, after start-up."""

import json
import sys
from pathlib import Path

from benchmarks.harness import Benchmark, Settings, Side
from benchmarks.inputs import novel
from benchmarks.processes import Command

SCRIPT = Path(__file__).with_name("growth_script.py")


def prepare(settings: Settings) -> list[Benchmark]:
    def script(job: str, count: int) -> Command:
        return [sys.executable, SCRIPT, job, str(count), novel(settings, "train")]

    def side(job: str, count: int, noun: str) -> Side:
        setup = [script("corpora", count)] if noun == "corpora" else []
        steps = {job: script(job, count)}
        return Side(f"{count} {noun}", steps, json.loads, setup, times_itself=True)

    # Ten times the work may take 12 times as long, and so six times the groups 7.2.
    jobs = [
        ("The first query on `tokens`", "tokens", "corpora", 270, 27, 12),
        ("`unigrams` of one corpus", "unigrams", "corpora", 270, 27, 1.5),
        ("Appending ten lines again and again", "append", "appends", 200, 20, 12),
        ("`compare --group-by` on 600 short rows", "compare", "groups", 12, 2, 7.2),
    ]
    return [
        Benchmark(title, side(job, many, noun), side(job, few, noun), None, at_most)
        for title, job, noun, many, few, at_most in jobs
    ]
