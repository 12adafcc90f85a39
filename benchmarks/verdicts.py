"""Keywords, the report and the tree of the library's books, against the last release."""

import shutil
from pathlib import Path

from benchmarks import release
from benchmarks.harness import Benchmark, Settings, Side, no_answer
from benchmarks.inputs import volumes
from benchmarks.processes import lmsql, run

HALVES = ("lib", "--group-by", "document % 2")
LIMIT = 1_000_000_000


def prepare(settings: Settings) -> list[Benchmark]:
    """Their tests differ, and so do their answers. The last release fails under a memory limit."""
    programs = {"lmsql": lmsql()[0], "last release": release.program(settings, release.LAST)}

    def command(side: str, *words: str | Path) -> list[str | Path]:
        return [programs[side], *words, "--warehouse", settings.cache / f"halves of {side}"]

    def asking(side: str, *words: str) -> Side:
        name = words[0] if side == "lmsql" else side
        return Side(name, {words[0]: command(side, *words)}, no_answer)

    for side in programs:
        shutil.rmtree(settings.cache / f"halves of {side}", ignore_errors=True)
        run(command(side, "add", "lib", *volumes(settings.data, settings.volumes)), settings.cache)
    run(command("lmsql", "index", "lib"), settings.cache)
    keywords, report = ("keywords", *HALVES), ("compare", *HALVES, "--output", "report.html")
    halves = f"the halves of the library (volumes: {settings.volumes})"
    return [
        Benchmark(
            f"Keywords between {halves}",
            asking("lmsql", *keywords),
            asking("last release", *keywords),
            tolerance=None,
            at_most=1 / 3,
        ),
        Benchmark(
            f"The tree of the library's books (volumes: {settings.volumes})",
            asking("lmsql", "cluster", "lib"),
            asking("last release", "cluster", "lib"),
            tolerance=None,
            at_most=1 / 3,
        ),
        Benchmark(
            f"The report on {halves}",
            asking("lmsql", *report, "--memory-limit", "1GB"),
            asking("last release", *report),
            tolerance=None,
            at_most=1 / 3,
            peak_bytes_under=LIMIT * 3 // 2,
        ),
    ]
