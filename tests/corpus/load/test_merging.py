from contextlib import closing

import polars as pl
import pytest

import lmsql
from lmsql.commands import add
from lmsql.corpus.derived import lemmas
from lmsql.corpus.load import appending
from lmsql.storage.store import Store

TOKENS = "from tokens order by sentence, position"


@pytest.fixture(autouse=True)
def _eager(monkeypatch):
    monkeypatch.setattr(appending, "SPARE_FILES", 2)


def day(number, **columns):
    row = {"id": str(number), "text": f"Cats ran, day{number}. Dogs too.", "day": number}
    return pl.DataFrame([row | columns])


def grow(db, days):
    for number in days:
        sizes = db.add("diary", day(number), append=number > 0)
    return sizes


def tables(db):
    with closing(Store(db.path)) as store:
        return store.manifest.corpus("diary").tables


def assert_as_if_added_at_once(db, days):
    whole = lmsql.connect(db.path.with_name("whole"))
    whole.add("diary", pl.concat(map(day, range(days))))
    for query in ("from corpora", "from sentences", "from documents order by document", TOKENS):
        assert db.sql(query).equals(whole.sql(query))


@pytest.mark.slow
@pytest.mark.parametrize("lemmatized_after", [(), (1,), (2, 4, 6)])
def test_appends_leave_few_files_and_the_same_rows(db, lemmatized_after):
    for number in range(8):
        grow(db, [number])
        if number in lemmatized_after:
            db.sql(TOKENS)
    assert max(map(len, tables(db).values())) <= 4
    assert_as_if_added_at_once(db, 8)
    assert set(db.check()["status"]) == {"ok"}


def test_large_files_are_not_rewritten(db, monkeypatch):
    monkeypatch.setattr(appending, "MERGED_BYTES", 100)
    grow(db, range(4))
    assert len(tables(db)["tokens"]) == 4


def test_metadata_of_other_types_stays_apart(db):
    for number, mood in enumerate([1, "calm", 2.5, True]):
        db.add("diary", day(number, mood=mood), append=number > 0)
    assert (len(tables(db)["metadata"]), len(tables(db)["tokens"])) == (4, 2)


def test_a_damaged_file_gets_no_new_checksum(db):
    grow(db, range(3))
    # An append reads the documents, and would stop at damage there.
    path = db.path / tables(db)["sentences"][0].path
    path.write_bytes(path.read_bytes().replace(b"Polars", b"Polarz"))
    grow(db, [3])
    assert set(db.check()["status"]) != {"ok"}


@pytest.mark.slow
@pytest.mark.parametrize("first", ["append", "query"])
def test_lemmas_that_are_stored_during_a_merge_still_fit(db, monkeypatch, first):
    grow(db, range(3))
    actions = {"append": lambda: grow(db, [3]), "query": lambda: db.sql(TOKENS)}
    module, name = (add, "load") if first == "append" else (lemmas, "_lemmatized")
    outer, step = actions.pop(first), getattr(module, name)

    def interrupted(*given):
        monkeypatch.setattr(module, name, step)
        if actions:  # A step that was passed on as a value runs once for each file.
            actions.popitem()[1]()
        return step(*given)

    monkeypatch.setattr(module, name, interrupted)
    outer()
    assert_as_if_added_at_once(db, 4)
