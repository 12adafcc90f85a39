"""A query, a lazy frame or dicts as a source."""

from datetime import date

import numpy as np
import polars as pl
import pytest

from lmsql import LmsqlError, UsageError

ROWS = [
    {"id": "a", "text": "We like tea.", "stars": 5, "day": date(2020, 1, 2)},
    {"id": "b", "text": "Zzz qqq xxx.", "stars": 3, "day": date(2021, 3, 4)},
]
TABLES = {
    "lazy": lambda: pl.LazyFrame(ROWS),
    "list": lambda: ROWS,
    "generator": lambda: ({**row, "stars": np.int64(row["stars"])} for row in ROWS),
    "frame": lambda: pl.DataFrame(ROWS),
    "reader": lambda: pl.DataFrame(ROWS).to_arrow().to_reader(),
}


def documents(db, corpus):
    query = "select id, text, stars, day from documents where corpus = $corpus order by document"
    return db.sql(query, {"corpus": corpus}).to_dicts()


@pytest.mark.parametrize("kind", TABLES)
def test_any_table_in_memory_is_a_source(db, kind):
    db.add("rows", TABLES[kind]())
    assert documents(db, "rows") == ROWS


def test_a_key_may_first_come_in_a_late_row(db, monkeypatch):
    monkeypatch.setattr("lmsql.readers.tables.records.BATCH_ROWS", 2)
    db.add("rows", ({"text": "Tea.", **({"late": 1.5} if k == 6 else {})} for k in range(7)))
    assert db.sql("select count(*), sum(late) from documents").row(0) == (7, 1.5)


def test_an_iterable_of_paths_is_those_files(db, file, tmp_path):
    path = file("We like tea.")
    db.add("found", tmp_path.glob("*.txt"))
    assert db.history()["command"].item() == f"lmsql add found {path}"


@pytest.mark.parametrize(
    ("table", "cause"),
    [
        (pl.LazyFrame(ROWS).select("nothing"), "lazy frame failed.*nothing"),
        (pl.LazyFrame(ROWS).head(0), "no rows"),
        ([ROWS[0], {"text": object()}], "row 2 of the table: it holds a object"),
        (iter([ROWS[0], 7]), "2 is not an object"),
        (iter([]), "at least one"),
    ],
)
def test_a_bad_table_says_why(db, table, cause):
    with pytest.raises(LmsqlError, match=cause):
        db.add("rows", table)
    assert db.list().is_empty()


def test_a_query_is_a_corpus(db, cli):
    db.add("rows", ROWS)
    assert cli("add", "copy", "--query", "from documents order by stars").code == 0
    assert documents(db, "copy") == ROWS[::-1]
    db.sql("select id, text as said, stars, day from documents where corpus = 'rows'", save="t")
    db.add("copy", query="from t where stars = 5", text_column="said", append=True)
    assert documents(db, "copy") == [*ROWS[::-1], ROWS[0]]


def test_a_query_must_give_rows_and_come_alone(db, file):
    with pytest.raises(LmsqlError, match="no rows"):
        db.add("none", query="select 'Tea.' as text where false")
    with pytest.raises(UsageError, match="End with a `select`"):
        db.add("none", query="create table t (text varchar)")
    with pytest.raises(UsageError, match="not both"):
        db.add("none", file("Tea."), query="select 'Tea.' as text")


@pytest.mark.parametrize("kind", TABLES)
def test_filter_takes_a_table_and_returns_those_kept(db, kind, tmp_path):
    db.add("rows", ROWS[:1])
    db.train("model", "rows", order=2, smoothing="add-lambda")
    scored = db.filter("model", TABLES[kind]())
    assert scored["id"].to_list() == ["a", "b"]
    limit = scored["perplexity"].mean()
    assert db.filter("model", TABLES[kind](), max_perplexity=limit)["id"].to_list() == ["a"]
    assert "perplexity" in db.filter("model", TABLES[kind](), max_perplexity=1).columns
    assert db.filter("model", TABLES[kind](), output=tmp_path / "kept.csv")["kept"].item() == 2
