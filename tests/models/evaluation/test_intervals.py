import math
import random

import polars as pl
import pytest

from lmsql.corpus.samples import margins
from lmsql.engine.relations import Files
from lmsql.engine.render import statement

TRIALS = 2000


def coverage(db, tmp_path, documents, length):
    """Each document has a difficulty of its own, skewed, whose mean is the true cost: 5 nats."""
    rng = random.Random(0)
    rows = []
    for trial in range(TRIALS):
        for _ in range(documents):
            tokens = length(rng)
            cost = 4.5 + rng.gammavariate(4, 0.125) + rng.gauss(0, 3 / math.sqrt(tokens))
            rows.append((trial, tokens, tokens * cost))
    path = tmp_path / "costs.parquet"
    pl.DataFrame(rows, ["trial", "size", "total"], orient="row").write_parquet(path)
    found = db.sql(statement(margins(Files([path]), "trial")))
    return ((found["ratio"] - 5).abs() <= found["margin"]).mean()


@pytest.mark.parametrize("documents", [2, 3, 5, 10, 30])
@pytest.mark.parametrize(
    "length",
    [lambda rng: rng.randint(500, 3500), lambda rng: int(rng.lognormvariate(7, 1)) + 20],
    ids=["even", "uneven"],
)
def test_the_interval_covers_the_truth(db, tmp_path, documents, length):
    assert 0.92 <= coverage(db, tmp_path, documents, length) <= 0.98


@pytest.fixture(scope="module")
def compared(books):
    books.train("interval-3", "frankenstein:train")
    books.train("interval-2", "frankenstein:train", order=2)
    return lambda **options: books.perplexity(
        "interval-3", "interval-2", "frankenstein:dev", interval=True, **options
    )


def test_pairing_finds_a_gap_that_separate_intervals_hide(compared):
    first, second = compared().rows(named=True)
    assert first["low"] < first["perplexity"] < first["high"]
    assert first["low_known"] < first["perplexity_known"] < first["high_known"]
    assert second["low"] < first["high"]
    assert first["difference"] is None
    assert second["difference"] == pytest.approx(second["perplexity"] - first["perplexity"])
    assert 0 < second["difference_low"] < second["difference"] < second["difference_high"]
    assert 0 < second["difference_low_known"] < second["difference_known"]


def test_chapters_do_not_narrow_it_and_a_column_names_the_samples(tea, caplog):
    tea.train("model", "tea")
    books = ["we like tea", "tea we like", "soup or bread", "we want tea", "like we do", "cold tea"]
    rows = [(f"{k}#{n}", k // 3, text) for k, text in enumerate(books) for n in range(5)]
    chapters = pl.DataFrame(rows, ["id", "author", "text"], orient="row")

    def bounds(text, **options):
        return tea.perplexity("model", text, interval=True, **options)["low", "high"].row(0)

    assert bounds(chapters) == pytest.approx(bounds(pl.DataFrame({"text": books})))
    assert "Samples: 6 files or rows" in caplog.text
    assert bounds(chapters, sample_by="id")[0] > bounds(chapters)[0]
    assert bounds(chapters, sample_by="author")[0] < bounds(chapters)[0]
    assert bounds(chapters, sample_by="author < 9") == (None, None)


def test_repeating_each_documents_sentences_does_not_narrow_it(tea, file):
    tea.train("model", "tea")
    rng = random.Random(0)
    documents = [" ".join(rng.choices(["we", "like", "tea", "soup"], k=5)) for _ in range(25)]
    once, often = (
        tea.perplexity(
            "model",
            file(
                "text\n" + "".join(f'"{(each + chr(10)) * n}"\n' for each in documents), f"{n}.csv"
            ),
            interval=True,
        )["low", "high"].row(0)
        for n in (1, 20)
    )
    assert often == pytest.approx(once)


def test_too_little_text_or_an_infinite_perplexity_has_no_interval(tea, file, caplog):
    tea.train("model", "tea", smoothing="mle", order=1)
    assert tea.perplexity("model", file("we like"), interval=True)["low"].item() is None
    assert "needs 10 sentences" in caplog.text
    row = tea.perplexity("model", file("we jam\ntea\n" * 6), interval=True).row(0, named=True)
    assert row["low"] is None
    assert row["low_known"] < row["high_known"]
