import itertools
from contextlib import closing

import polars as pl
import pytest

from lmsql import LmsqlError
from lmsql.core.choices import TokenSelection
from lmsql.corpus.shift import Shift
from lmsql.corpus.texts import Text
from lmsql.engine.relations import relation
from lmsql.engine.session import Session

PROSE = "Well, well. The cat sat; the dog, too, sat down! ... So it goes. No. The end of it all."


@pytest.mark.parametrize(
    ("punctuation", "boundaries", "name"),
    list(itertools.product(["keep", "break", "drop"], [True, False], ["text", "text:train"])),
)
def test_streaming_the_tokens_equals_a_window_for_each_sentence(
    db, file, small_shards, monkeypatch, punctuation, boundaries, name
):
    db.add("text", file(PROSE))
    db.split("text", shares="50/50")
    with closing(Session(db.path, db.limits)) as session:
        text = Text.of(session, *session.manifest.text(name))
        selection = TokenSelection.of("word", punctuation)
        types = relation("corpus/counts/types", spellings=text.spellings(selection.unit))
        shift = Shift.of(text, selection, types, 4, boundaries)
        streamed = session.engine.frame(shift.rows()).sort("sentence", "position")
        monkeypatch.setattr("lmsql.corpus.shift.MOST_FORMS_STREAMED", 0)
        windowed = session.engine.frame(shift.rows()).sort("sentence", "position")
        assert ["partition by sentence" in sql for sql in session.log] == [False, True]
    assert streamed.height > 3
    assert streamed.equals(windowed)


@pytest.mark.parametrize("limit", ["MOST_FORMS_STREAMED", "MOST_IN_ONE_ROUND"])
def test_a_huge_text_is_sharded_to_the_same_counts(db, file, small_shards, monkeypatch, limit):
    db.add("text", file(PROSE * 3))
    usual = db.ngrams("text", 3, top=0, punctuation="drop")
    monkeypatch.setattr(f"lmsql.corpus.shift.{limit}", 2)
    assert usual.height
    assert db.ngrams("text", 3, top=0, punctuation="drop").equals(usual)


REORDERINGS = {
    "two words swapped": lambda rows: [rows[1], rows[0], *rows[2:]],
    "a word skipped": lambda rows: [rows[0], *rows[2:]],
    "sentences reversed": lambda rows: sorted(rows, key=lambda row: (-row[0], row[1])),
}
STREAMING = {
    "ngrams": lambda db: db.ngrams("text", 2, punctuation="drop"),
    "train": lambda db: db.train("model", "text"),
    "collocates": lambda db: db.collocates("text", "the"),
    "overlap": lambda db: db.overlap("text", against="text", n=2),
}


@pytest.mark.parametrize("reordering", REORDERINGS)
@pytest.mark.parametrize("command", STREAMING)
def test_tokens_that_come_out_of_order_stop_the_count(db, file, monkeypatch, command, reordering):
    db.add("text", file(PROSE))
    (path,) = db.path.rglob("tokens*.parquet")
    stored = pl.read_parquet(path)
    reordered = pl.DataFrame(REORDERINGS[reordering](stored.rows()), stored.schema, orient="row")
    reordered.write_parquet(path)
    # The file stands in for an engine that reorders rows, which no checksum would show.
    monkeypatch.setattr("lmsql.storage.store.verified", lambda root, _, file: root / file.path)
    with pytest.raises(LmsqlError, match="out of their stored order"):
        STREAMING[command](db)
