"""Executors store the rows that one process would."""

import gzip
import json
import random

import polars as pl
import pytest
from clusters import MASTER, assert_alike, files_of, on_spark, stored

import lmsql
from lmsql import LmsqlError

pytestmark = [on_spark, pytest.mark.slow]


@pytest.fixture(autouse=True)
def _small_tasks(monkeypatch):
    monkeypatch.setattr("lmsql.engine.spark.engine.SparkEngine.task_bytes", 1500)


def sentences(count, seed=0):
    rng = random.Random(seed)
    words = ["the", "naïve", "cats", "sat", "“so”", *(f"w{k}" for k in range(200))]
    return [
        " ".join(rng.choices(words, k=rng.randint(2, 8))).capitalize() + "." for _ in range(count)
    ]


def assert_same_corpus(db):
    for table in ("sentences", "tokens", "vocabulary", "documents"):
        ours, theirs = (stored(db, name, table) for name in ("ours", "theirs"))
        assert_alike(theirs.drop("checksum", strict=False), ours.drop("checksum", strict=False))
    query = "select * exclude (corpus) from documents where corpus = $name order by document"
    assert_alike(db.sql(query, {"name": "theirs"}), db.sql(query, {"name": "ours"}))


def test_files_and_slices_of_every_kind_give_the_same_corpus(db, spark, tmp_path, caplog):
    folder, rng = tmp_path / "texts", random.Random(0)
    folder.mkdir()
    prose = "".join(
        each + rng.choice([" ", "\r\n", "\r\n\r\n", " \n \n"]) for each in sentences(150)
    )
    (folder / "a.txt").write_bytes(prose.encode("cp1252"))
    (folder / "b.txt").write_text("Short.")
    (folder / "c.txt.gz").write_bytes(gzip.compress(b"Packed text."))
    (folder / "d.txt").write_text("")
    rows = [{"body": each, "year": 1800 + k} for k, each in enumerate(sentences(90, 1))]
    rows[40]["body"] = " "
    rows[-1] |= {"year": 1.5, "late": True}
    (folder / "e.jsonl").write_text("\n".join(map(json.dumps, rows)))
    table = pl.DataFrame({"text": sentences(90, 2), "year": range(90)})
    table.write_parquet(folder / "f.parquet", row_group_size=30)

    db.add("ours", folder)
    told = sorted(caplog.messages)
    caplog.clear()
    spark.add("theirs", folder)
    assert sorted(caplog.messages) == told != []
    assert_same_corpus(db)
    assert_alike(db.show("theirs").drop("name"), db.show("ours").drop("name"))
    assert len(files_of(db, "theirs", "tokens")) >= 9


def test_an_append_by_either_engine_follows_on_from_the_other(db, spark, file, caplog):
    first, second = (file("\n".join(sentences(60, seed)) + "\n\n") for seed in (0, 1))
    for name, engines in (("ours", (db, db, db)), ("theirs", (db, spark, db))):
        engines[0].add(name, first, tokenizer="whitespace")
        engines[1].add(name, second, append=True)
        engines[2].add(name, file("Something new", "new.txt"), append=True)
    assert_same_corpus(db)
    db.train("model", "ours")
    db.perplexity("model", "theirs")
    assert "was trained on all" in caplog.text


def test_a_book_is_trimmed_and_cut_as_a_whole_under_an_awkward_path(
    data, context, tmp_path, monkeypatch
):
    monkeypatch.setattr("lmsql.engine.spark.engine.SparkEngine.task_bytes", 150_000)
    db = lmsql.connect(tmp_path / "it's [a] {b} é=1 100%")
    monkeypatch.chdir(data)
    db.add("ours", "books/frankenstein.txt")
    lmsql.connect(db.path, spark_master=MASTER).add("theirs", "books/frankenstein.txt")
    assert_same_corpus(db)
    assert len(files_of(db, "theirs", "tokens")) == 3


def test_a_models_phrases_are_applied_on_the_executors(db, spark, file):
    text = file(" ".join(["The cats sat.", *sentences(5)]))
    db.add("plain", text)
    db.train("model", text, order=1, phrases=file("cats sat"))
    assert_alike(spark.score("model", "plain"), db.score("model", "plain"))


def test_what_executors_cannot_read_is_read_here(db, spark, caplog):
    frame = pl.DataFrame({"text": ["We like tea."]})
    assert_alike(spark.add("theirs", frame).drop("name"), db.add("ours", frame).drop("name"))
    assert "read on this machine" in caplog.text


def test_a_failed_job_names_its_cause_and_changes_nothing(tea, spark, file):
    good = "".join(json.dumps({"text": each}) + "\n" for each in sentences(90))
    before = sorted(tea.path.rglob("*")), (tea.path / "manifest.json").read_bytes()
    with pytest.raises(LmsqlError, match=r"from byte [\d,]+\): line \d+ is not valid JSON"):
        spark.add("tea", file(good + "{oops\n", "rows.jsonl"), replace=True)
    assert (sorted(tea.path.rglob("*")), (tea.path / "manifest.json").read_bytes()) == before


def test_the_language_is_found_for_the_executors(db, spark, file, caplog):
    french = file("L'homme descendit à la rivière, parce qu'il voulait voir les hérons.\n\n" * 90)
    english = file("The man went down to the river, because he wanted to see the herons. " * 5)
    db.add("ours", french, english)
    caplog.clear()
    spark.add("theirs", french, english)
    assert caplog.text.count("1 more: French") == caplog.text.count("language: English") == 1
    assert db.count("theirs", "homme")["count"].item() == 90
    assert_same_corpus(db)


def test_turns_are_speech_on_executors_too(db, spark, file):
    talk = "".join(f"{'AB'[k % 2]}: {each}\n" for k, each in enumerate(sentences(150)))
    chat = "14/03/2023, 09:01 - Ann: bring rope\n14/03/2023, 09:02 - Bo: no\n"
    files = [file("Rain fell.", "a.txt"), file(talk, "b.transcript"), file(chat, "c.txt")]
    db.add("ours", *files, turns=True)
    spark.add("theirs", *files, turns=True)
    assert_same_corpus(db)
    assert_alike(stored(db, "theirs", "spoken"), stored(db, "ours", "spoken"))
    assert sorted(spark.ngrams("theirs@narration")["ngram"]) == ["fell", "rain"]
