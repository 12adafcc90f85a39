"""Executors read a store by themselves."""

import json
import os
import subprocess
import sys

import polars as pl
import pytest
import stores
from clusters import MASTER, assert_alike, on_spark

pytestmark = [on_spark, pytest.mark.slow]

# In a process of its own, since executors inherit the variables that Spark starts with.
ON_SPARK = f"""
import sys, lmsql
from lmsql.engine.spark.engine import SparkEngine

SparkEngine.task_bytes = 1500
db = lmsql.connect(sys.argv[1], engine="spark", spark_master="{MASTER}")
db.add("theirs", "s3://tea/**", rejected="theirs.txt", passage=20)
db.filter("m", "s3://tea/*.jsonl", output="theirs.jsonl", rejected="theirs-filtered.txt")
"""


def test_add_and_filter_read_s3_in_slices(tea, tmp_path):
    (folder := tmp_path / "store").mkdir()
    texts = [f"We like tea number {number}." for number in range(200)]
    lines = [json.dumps({"text": each}) for each in texts]
    (folder / "a.jsonl").write_text("\n".join([*lines[:150], "{broken", *lines[150:]]))
    pl.DataFrame({"text": texts}).write_parquet(folder / "b.parquet", row_group_size=70)
    (folder / "c.txt").write_text(" ".join(texts))
    tea.train("m", "tea", order=2)
    tea.add("ours", folder, rejected=tmp_path / "ours.txt", passage=20)
    tea.filter("m", folder / "a.jsonl", output=tmp_path / "ours.jsonl", rejected=os.devnull)
    with stores.s3_server() as client:
        stores.upload(client, folder, "tea")
        command = [sys.executable, "-c", ON_SPARK, tea.path]
        ran = subprocess.run(command, cwd=tmp_path, capture_output=True, text=True, timeout=540)
    assert ran.returncode == 0, ran.stderr
    # Only an executor, given a slice, names a line so.
    assert "a.jsonl (counting from byte" in ran.stderr
    query = "select * exclude (corpus, source) from documents where corpus = $c order by document"
    assert_alike(tea.sql(query, {"c": "theirs"}), tea.sql(query, {"c": "ours"}))
    assert (tmp_path / "theirs.jsonl").read_text() == (tmp_path / "ours.jsonl").read_text()
    for name in ("ours.txt", "theirs.txt", "theirs-filtered.txt"):
        assert (tmp_path / name).read_text() == "{broken\n"
