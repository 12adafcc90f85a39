"""Questions about a volume of the library, against training a model on it or a search."""

from benchmarks.harness import Benchmark, Settings, Side, no_answer
from benchmarks.inputs import volumes
from benchmarks.processes import Command, lmsql


def prepare(settings: Settings) -> list[Benchmark]:
    (volume,) = volumes(settings.data, 1)
    add = lmsql("add", "books", volume)
    halve = lmsql("split", "books", "--by", "document", "--shares", "50/50")
    train = {"train": lmsql("train", "model", "books", "--order", "5")}

    def against_training(job: str, name: str, arguments: list[str], *setup: Command) -> Benchmark:
        return Benchmark(
            job,
            ours=Side(name, {name: lmsql(name, *arguments)}, no_answer, setup=[add, *setup]),
            peer=Side("5-gram train", train, no_answer, setup=[add]),
            tolerance=None,
            at_most=0.5,
        )

    return [
        against_training(
            "Keywords between the halves of about 10M tokens",
            "keywords",
            ["books:train", "books:test", "--all"],
            halve,
        ),
        against_training(
            "A phrase in context, in about 10M tokens", "concordance", ["books", "the cottage"]
        ),
    ]


def change(settings: Settings) -> list[Benchmark]:
    add = lmsql("add", "books", *volumes(settings.data, 1))

    def side(name: str, *arguments: str) -> Side:
        return Side(name, {name: lmsql(name, *arguments)}, no_answer, setup=[add])

    trends = side("trends", "books", "love", "death", "money", "sea", "king")
    cluster, train = side("cluster", "books"), side("train", "model", "books")
    return [
        Benchmark(
            "Five words through 10M tokens", trends, side("concordance", "books", "love"), None, 1.5
        ),
        Benchmark("The nearest of each of their books", cluster, train, None, 1),
    ]
