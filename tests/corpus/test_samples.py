from contextlib import closing

import polars as pl
import pytest

from lmsql.core.choices import TokenSelection
from lmsql.corpus.opening import stored_text
from lmsql.corpus.samples import Samples
from lmsql.engine.session import Session


@pytest.fixture
def sampled(db):
    """The sizes of each text's samples, and what is said of them."""

    def find(*names, sample_by=None, indexed=False):
        with closing(Session(db.path, db.limits)) as session:
            session.indexes_all = indexed
            samples = Samples([stored_text(session, name) for name in names], sample_by)
            sizes = session.engine.frame(samples.sizes(TokenSelection.of("word", "drop")))
            each = [sorted(sizes.filter(side=side)["size"]) for side in range(len(names))]
            return each, samples.describe(names)

    return find


def shelf(db, name, books, chapters):
    ids = [(book, chapter) for book in range(books) for chapter in range(chapters)]
    columns = {
        "id": [f"book{book}#{chapter}" for book, chapter in ids],
        "author": [[None, "ann", "ann", "bo", "bo"][book] for book, _ in ids],
        "text": ["We like tea, too. " * 25 * (book + 1) for book, _ in ids],
    }
    db.add(name, pl.DataFrame(columns))


@pytest.mark.parametrize("indexed", [False, True])
def test_five_works_are_the_samples_however_they_are_divided(db, sampled, indexed):
    shelf(db, "a", 5, 3)
    sizes, said = sampled("a", "a", indexed=indexed)
    assert sizes == [[300, 600, 900, 1200, 1500]] * 2
    assert said == "Samples: 5 files or rows of a, 5 files or rows of a."


@pytest.mark.parametrize("indexed", [False, True])
def test_fewer_works_give_documents_and_fewer_documents_give_blocks(db, sampled, indexed):
    shelf(db, "a", 5, 2)
    shelf(db, "b", 1, 8)
    (a, b), said = sampled("a", "b", indexed=indexed)
    assert (a, b) == ([100, 100, 200, 200, 300, 300, 400, 400, 500, 500], [80] * 10)
    assert "10 documents of a, 10 equal blocks of b" in said
    assert "these texts alone" in said


def test_a_column_names_the_samples(db, sampled):
    shelf(db, "a", 5, 2)
    sizes, said = sampled("a", sample_by="author")
    assert sizes == [[200, 1000, 1800]]
    assert "3 values of 'author' of a. For 2 documents with no value" in said
