"""Executors filter as one process does."""

import json

import polars as pl
import pytest
from clusters import on_spark

from lmsql import LmsqlError

pytestmark = [on_spark, pytest.mark.slow]

RECORDS = [{"n": n, "body": f"the w{n % 40} é w{n % 7}"} for n in range(150)]
LINES = "".join(json.dumps(each) + "\n" for each in RECORDS)


@pytest.fixture(autouse=True)
def _small_tasks(monkeypatch):
    monkeypatch.setattr("lmsql.engine.spark.engine.SparkEngine.task_bytes", 1500)


def test_slices_of_every_format_give_the_same_files(db, spark, prose, file, tmp_path):
    db.train("model", "seen", smoothing="witten-bell")
    pl.DataFrame(RECORDS).write_parquet(tmp_path / "in.parquet", row_group_size=40)
    pl.DataFrame(RECORDS).write_csv(tmp_path / "in.csv")
    broken = file(LINES + "{oops\n" + LINES, "in.jsonl")
    text = file("".join(each["body"] + "\n" for each in RECORDS * 2))
    for source in (broken, text, tmp_path / "in.csv", tmp_path / "in.parquet"):
        written = []
        for engine in (spark, db):
            out, rest = tmp_path / "out.jsonl", tmp_path / "rest.jsonl"
            summary = engine.filter("model", source, source, output=out, rejected=rest, keep="head")
            written.append((summary.rows(), out.read_text(), rest.read_text()))
        assert written[0] == written[1]
        assert summary["kept"].item() >= 100
    with pytest.raises(LmsqlError, match="is not valid JSON"):
        spark.filter("model", broken, output=tmp_path / "never.jsonl")
    assert not (tmp_path / "never.jsonl").exists()


def test_executors_store_the_original_records(db, spark, file, tmp_path):
    spark.add("crawl", file(LINES, "in.jsonl"))
    db.export("crawl", tmp_path / "out.jsonl", original=True)
    assert (tmp_path / "out.jsonl").read_text() == LINES
