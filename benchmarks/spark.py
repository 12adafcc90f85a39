"""The main job on Spark beside DuckDB, with what Spark's event log says of its tasks."""

import json
import math
import os
import threading
from collections import defaultdict
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from dataclasses import dataclass
from pathlib import Path
from tempfile import TemporaryDirectory

from benchmarks.errors import BenchmarkError
from benchmarks.harness import Settings
from benchmarks.inputs import HeldOut
from benchmarks.perplexity import lmsql_side
from benchmarks.processes import lmsql, run
from benchmarks.shapes import large_and_small

_MASTER = "local-cluster[2,1,2048]"
_DEFAULTS = """
spark.driver.memory 512m
spark.executor.memory 2g
spark.eventLog.enabled true
spark.eventLog.compress false
spark.eventLog.rolling.enabled false
spark.eventLog.dir {events}
"""
_SKEW = "select max(rows) / sum(rows) as share from (select sum(count) as rows from {} group by {})"


@dataclass(frozen=True)
class _Tasks:
    shuffled_bytes: int
    largest_rows: int
    # Of the rows of the stage that the largest task is in.
    largest_share: float


def report(settings: Settings) -> Iterator[str]:
    for text in reversed(large_and_small(settings)):
        with TemporaryDirectory(prefix="run-", dir=settings.cache) as folder:
            yield from _compared(text, Path(folder))


def _compared(text: HeldOut, folder: Path) -> Iterator[str]:
    side, events = lmsql_side(text), folder / "events"
    events.mkdir()
    (folder / "spark-defaults.conf").write_text(_DEFAULTS.format(events=events.as_uri()))
    os.environ.update(SPARK_CONF_DIR=str(folder), SPARK_LOCAL_IP="127.0.0.1")
    yield (
        f"\n{'':<12}{'DuckDB s':>10}{'Spark s':>10}{'shuffle MB':>12}{'largest task':>14}"
        f"{'its share':>11}{'driver MB':>11}"
    )
    ours = theirs = 0.0
    for label, command in side.steps.items():
        local = run([*command, "--warehouse", "duckdb"], folder)
        with _driver_peak() as peak:
            spread = run([*command, "--warehouse", "spark", "--spark-master", _MASTER], folder)
        (log,) = events.glob("app-*")
        tasks = _tasks(log)
        log.unlink()
        ours, theirs = ours + local.seconds, theirs + spread.seconds
        yield (
            f"{label:<12}{local.seconds:>10.1f}{spread.seconds:>10.1f}"
            f"{tasks.shuffled_bytes / 1e6:>12,.0f}{tasks.largest_rows:>14,}"
            f"{tasks.largest_share:>11.1%}{peak[0] / 1e6:>11,.0f}"
        )
    expected, found = side.answer(local.output), side.answer(spread.output)
    if not all(math.isclose(found[key], expected[key], rel_tol=1e-9) for key in expected):
        raise BenchmarkError(f"The answers differ.\nDuckDB: {expected}\nSpark: {found}")
    yield f"Spark takes {theirs / ours:.1f}x the time. The answers agree to 1e-9."
    yield from _stored(folder)


def _stored(folder: Path) -> Iterator[str]:
    manifest = json.loads((folder / "spark" / "manifest.json").read_bytes())
    corpus, model = manifest["corpora"][0], manifest["models"][0]
    tokens = corpus["sizes"]["tokens"]
    for entry in (corpus, model):
        size = sum(file["size"] for files in entry["tables"].values() for file in files)
        yield f"'{entry['name']}' takes {size / tokens:.1f} bytes for each of {tokens:,} tokens."
    top = model["tables"][f"counts_{model['order']}"]
    paths = ["spark/" + file["path"] for file in top]
    files = f"read_parquet({paths}, filename = true)"
    shards = top[-1]["shard"] + 1
    for what, key in (("word", "h1"), ("shard", f"h1 % {shards}"), ("file", "filename")):
        found = run(lmsql("sql", _SKEW.format(files, key), "--format", "json"), folder)
        yield f"The largest {what} has {json.loads(found.output)[0]['share']:.1%} of the top order."
    yield f"It has {shards} shards in {len(top)} files."


def _tasks(log: Path) -> _Tasks:
    rows: dict[int, list[int]] = defaultdict(list)
    shuffled = 0
    with log.open() as events:
        for event in map(json.loads, events):
            if metrics := event.get("Task Metrics"):
                shuffled += metrics["Shuffle Write Metrics"]["Shuffle Bytes Written"]
                rows[event["Stage ID"]].append(
                    metrics["Input Metrics"]["Records Read"]
                    + metrics["Shuffle Read Metrics"]["Total Records Read"]
                )
    stage = max(rows.values(), key=max)
    return _Tasks(shuffled, max(stage), max(stage) / sum(stage))


@contextmanager
def _driver_peak() -> Iterator[list[int]]:
    """The most resident memory of lmsql and its own Java together, sampled twice a second."""
    import psutil

    peak, done = [0], threading.Event()

    def sample() -> None:
        while not done.wait(0.5):
            with suppress(psutil.Error):
                for driver in psutil.Process().children():
                    processes = [driver, *driver.children()]
                    peak[0] = max(peak[0], sum(each.memory_info().rss for each in processes))

    threading.Thread(target=sample, daemon=True).start()
    try:
        yield peak
    finally:
        done.set()
