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
from lmsql.corpus.samples import margins
from lmsql.engine.relations import Files
from lmsql.engine.render import statement

TRIALS = 1000
SAMPLE_SIZES = (2, 3, 5, 10, 30, 100)


def main(books: Path, scratch: Path) -> None:
    db = lmsql.connect(scratch / "warehouse")
    db.train("model", books / "frankenstein.txt")
    scores = db.score("model", books / "monte-cristo.txt", by="document", chapters=True)
    chapters = scores.filter(~pl.col("id").str.ends_with("front")).select(
        size="predictions", total=-pl.col("log10_probability") * math.log(10)
    )
    mean = pl.sum("total") / pl.sum("size")
    truth = chapters.select(mean).item()
    for size in SAMPLE_SIZES:
        drawn = random.Random(size).choices(range(chapters.height), k=TRIALS * size)
        row = pl.int_range(pl.len())
        costs = chapters[drawn].with_columns(trial=row // size)
        costs.write_parquet(path := scratch / f"{size}.parquet")
        trials = db.sql(statement(margins(Files([path]), "trial")))
        covered = ((trials["ratio"] - truth).abs() <= trials["margin"]).sum()
        print(f"{size} chapters: {covered} of {TRIALS} intervals hold the truth")


if __name__ == "__main__":
    with TemporaryDirectory() as folder:
        main(Path(sys.argv[1]) / "books", Path(folder))
