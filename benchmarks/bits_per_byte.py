"""Bits per byte of n-gram models, distilgpt2 and their mixtures on Monte Cristo."""

import argparse
from collections.abc import Sequence
from pathlib import Path
from tempfile import TemporaryDirectory

import polars as pl

import lmsql

NETWORK = "hf:distilbert/distilgpt2"
# Characters read a run of spaces as one, so they cannot give such a sentence back.
WIDE_GAP = r"\S  +\S"


def add_novel(db: lmsql.Warehouse, book: Path, dev: int, test: int) -> None:
    """Cut in reading order, with the first sentences of the held-out parts as samples."""
    db.add("cristo", book)
    db.split("cristo", by="block")
    for part, size in (("dev", dev), ("test", test)):
        first = f"""select sentence from parts inner join sentences using (sentence)
            where part = '{part}' and not regexp_matches(text, '{WIDE_GAP}')
            order by sentence limit {size}"""
        db.subset("cristo", f"{part}-sample", where=f"sentence in ({first})", by="sentence")


def add_mixtures(db: lmsql.Warehouse, contexts: Sequence[str]) -> list[str]:
    """Returns the names of the n-gram model, and of each network and its mixture."""
    names = ["its-subwords"]
    db.train(names[0], "cristo:train", tokenizer=NETWORK, order=5)
    for context in contexts:
        network, mixture = f"gpt-{context}", f"mixed-{context}"
        db.import_(network, NETWORK, context=context)
        db.mix(mixture, network, names[0], dev="cristo:dev-sample")
        names += [network, mixture]
    return names


def main() -> None:
    parser = argparse.ArgumentParser(prog="python -m benchmarks.bits_per_byte", description=__doc__)
    parser.add_argument("book", type=Path, help="Project Gutenberg's number 1184")
    parser.add_argument("--dev", type=int, default=200, help="sentences to fit the weights on")
    parser.add_argument("--test", type=int, default=500, help="sentences to measure on")
    parser.add_argument("--threads", type=int)
    options = parser.parse_args()
    with TemporaryDirectory() as folder:
        db = lmsql.connect(folder, threads=options.threads)
        add_novel(db, options.book, options.dev, options.test)
        db.add("letters", options.book, tokenizer="characters")
        db.split("letters", by="block")
        db.train("characters", "letters:train", order=8, unit="form")
        db.train("subwords", "cristo:train", tokenizer="bpe:8000", order=5)
        names = ["characters", "subwords", *add_mixtures(db, ["sentence", "document"])]
        # The paired differences are from the first.
        names.sort(key=lambda name: name != "mixed-sentence")
        table = db.perplexity(names, "cristo:test-sample", bits_per_byte=True, interval=True)
        weights = [db.show(name).to_dicts()[0].get("weights") for name in names]
    shown = table.select("model", "predictions", "perplexity", "^.*byte.*$")
    print(shown.with_columns(weights=pl.Series(weights, dtype=pl.String)).write_csv(), end="")


if __name__ == "__main__":
    main()
