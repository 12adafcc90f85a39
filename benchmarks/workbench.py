"""A search page of the warm workbench, against the same concordance from the command line."""

import json
import sys
from pathlib import Path

from benchmarks.harness import Benchmark, Settings, Side
from benchmarks.inputs import volumes
from benchmarks.processes import Command, lmsql

SCRIPT = Path(__file__).with_name("workbench_script.py")
PHRASES = ("monster", "the cottage", "love", "my father", "the")
AS_ON_THE_PAGE = ("--top", "30", "--numbered", "--format", "json")


def prepare(settings: Settings) -> list[Benchmark]:
    texts = {
        "a novel": settings.data / "books" / "frankenstein.txt",
        "10M tokens": volumes(settings.data, 1)[0],
    }
    return [
        _against_the_command(name, lmsql("add", "text", file), extent)
        for name, file in texts.items()
        for extent in ("concordance", "whole")
    ]


def _against_the_command(name: str, add: Command, extent: str) -> Benchmark:
    """A page comes with its concordance, and then fetches the panels that make it `whole`."""
    pages: dict[str, Command] = {"pages": [sys.executable, "-P", SCRIPT, extent, *PHRASES]}
    commands = {each: lmsql("concordance", "text", each, *AS_ON_THE_PAGE) for each in PHRASES}
    with_panels = ", with their counts, trends and collocates" if extent == "whole" else ""
    return Benchmark(
        f"Five search pages on {name}{with_panels}",
        ours=Side("serve", pages, json.loads, setup=[add], times_itself=True),
        peer=Side(
            "concordance",
            commands,
            lambda output: {"seconds": 0, "matches": json.loads(output)[0]["matches"]},
            setup=[add],
        ),
        at_most=None if extent == "whole" else 1 / 3,
    )
