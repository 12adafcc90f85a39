"""How often the 95% interval holds the true perplexity: `python -m benchmarks.coverage DATA`.

The population is Monte Cristo's chapters, scored by a model of Frankenstein. Each trial draws
chapters with replacement, and the truth is the perplexity of them all.
"""

import math
import random
import sys
from pathlib import Path
from tempfile import TemporaryDirectory

import polars as pl

import lmsql
from lmsql.engine.relations import Files
from lmsql.engine.render import statement
from lmsql.models.evaluation.intervals import bootstrap

TRIALS = 1000
SAMPLE_SIZES = (20, 30, 100)


def main(books: Path, scratch: Path) -> None:
    db = lmsql.connect(scratch / "warehouse")
    db.train("model", books / "frankenstein.txt")
    scores = db.score("model", books / "monte-cristo.txt", by="document", chapters=True)
    chapters = scores.filter(~pl.col("id").str.ends_with("front")).select(
        "predictions", nats=-pl.col("log10_probability") * math.log(10)
    )
    mean = pl.sum("nats") / pl.sum("predictions")
    truth = chapters.select(mean).item()
    for size in SAMPLE_SIZES:
        drawn = random.Random(size).choices(range(chapters.height), k=TRIALS * size)
        row = pl.int_range(pl.len())
        costs = chapters[drawn].with_columns(place=row // size, unit=row % size, known=False)
        costs.write_parquet(path := scratch / f"{size}.parquet")
        margins = db.sql(statement(bootstrap(Files([path]), size, seed=0)))
        trials = costs.group_by("place").agg(error=mean - truth).join(margins, on="place")
        covered = (trials["error"].abs() <= trials["margin"]).sum()
        print(f"{size} chapters: {covered} of {TRIALS} intervals hold the truth")


if __name__ == "__main__":
    with TemporaryDirectory() as folder:
        main(Path(sys.argv[1]) / "books", Path(folder))
