"""`measure` on about 10M tokens, against training a model on them."""

from pathlib import Path

from benchmarks.harness import Benchmark, Settings, Side, no_answer
from benchmarks.inputs import short_documents, volumes
from benchmarks.processes import lmsql


def prepare(settings: Settings) -> list[Benchmark]:
    measure = lmsql("measure", "texts", "--output", "measures.parquet")

    def both_calls(what: str, source: Path) -> list[Benchmark]:
        add = lmsql("add", "texts", source)
        train = Side("train", {"train": lmsql("train", "model", "texts")}, no_answer, [add])
        return [
            Benchmark(job, Side("measure", {"measure": measure}, no_answer, setup), train, None, 1)
            for job, setup in (
                (f"Measuring {what}", [add]),
                (f"Measuring {what} again", [add, measure]),
            )
        ]

    return [
        *both_calls("97 books", volumes(settings.data, 1)[0]),
        *both_calls("short documents", short_documents(settings)),
    ]
