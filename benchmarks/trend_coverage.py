"""How often a trend's interval holds the true rate: `python -m benchmarks.trend_coverage DATA`.

The population is the addresses, of 1,000 to 34,000 words. Each trial draws two periods of a few,
and the truth is each word's rate in them all. The words are every third of the 600 commonest.
"""

import random
import sys
from pathlib import Path
from tempfile import TemporaryDirectory

import polars as pl

import lmsql

TRIALS = 30
PERIOD_SIZES = (3, 10)


def main(data: Path, scratch: Path) -> None:
    db = lmsql.connect(scratch / "warehouse")
    count = db.add("addresses", data / "addresses.csv.zst")["documents"].item()
    truth = db.ngrams("addresses", top=600).gather_every(3).select(term="ngram", rate="per_million")
    for size in PERIOD_SIZES:
        draw, held = random.Random(size), []
        for _ in range(TRIALS):
            drawn = draw.sample(range(1, count + 1), 2 * size)
            period = f"list_position({drawn}, document) % 2"
            found = db.trends("addresses", truth["term"].to_list(), by=period).join(truth, "term")
            held += found.select(pl.col("rate").is_between("low", "high")).to_series().to_list()
        print(f"Two periods of {size}: {sum(held)} of {len(held)} intervals hold the truth")


if __name__ == "__main__":
    with TemporaryDirectory() as folder:
        main(Path(sys.argv[1]), Path(folder))
