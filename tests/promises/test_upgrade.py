"""A format 1 warehouse under today's commands, and today's warehouses under the first release."""

import io
import json
import os
import shutil
import subprocess
import sys
import tarfile
from pathlib import Path

import pytest

import lmsql
from lmsql.storage.manifest import FORMAT

HERE = Path(__file__).parent
FIRST_RELEASE = "885669c"
ANSWERS = json.loads((HERE / "format_1_answers.json").read_text(encoding="utf-8"))
READS = [
    "check",
    "count notes the",
    "trends notes the",
    "keywords notes tea",
    "dedup notes",
    "overlap notes:test --against notes:train --by span",
    "ngrams notes@narration",
    "score mixture notes",
    "export pruned -",
]


@pytest.fixture
def old(tmp_path):
    return lmsql.connect(shutil.copytree(HERE / "format_1", tmp_path / "old"))


def stored(db):
    kept = [db.path / "manifest.json", *db.path.glob("data/*/*")]
    return {path: path.read_bytes() for path in kept}


def nearly(value):
    return pytest.approx(value, rel=1e-9) if isinstance(value, float) else value


def format_of(db):
    return json.loads((db.path / "manifest.json").read_bytes())["format"]


@pytest.fixture(scope="module")
def first_release(tmp_path_factory):
    """Runs its program, as this repository's history has it."""
    folder = tmp_path_factory.mktemp("release")
    archive = subprocess.run(
        ["git", "archive", FIRST_RELEASE, "lmsql", "sql"], cwd=HERE.parents[1], capture_output=True
    )
    if archive.returncode:
        pytest.skip(f"this copy's history lacks {FIRST_RELEASE}")
    with tarfile.open(fileobj=io.BytesIO(archive.stdout)) as files:
        for each in filter(tarfile.TarInfo.isfile, files):
            path = folder / "lmsql" / each.name.removeprefix("lmsql/")
            path.parent.mkdir(parents=True, exist_ok=True)
            path.write_bytes(files.extractfile(each).read())

    def run(db, *arguments):
        return subprocess.run(
            [sys.executable, "-m", "lmsql", *arguments, "--format", "json"],
            env=os.environ | {"LMSQL_WAREHOUSE": str(db.path)},
            cwd=folder,
            capture_output=True,
            text=True,
        )

    return run


def test_reading_changes_nothing(old, cli):
    before = stored(old)
    for call in READS:
        ran = cli(*call.split(), "--warehouse", old.path)
        assert ran.code == 0, f"{call}: {ran.err}"
    assert stored(old) == before


def test_an_index_changes_no_answer(old):
    models = ["imported", "mercer", "pruned", "sharded", "spark2", "turing"]
    before = [old.score(model, "notes", by="token")["probability"].to_list() for model in models]
    for model, expected in zip(models, before, strict=True):
        old.index(model)
        found = old.score(model, "notes", by="token")["probability"].to_list()
        assert found == pytest.approx(expected, rel=1e-9)
    assert (format_of(old), set(old.check()["status"])) == (FORMAT, {"ok"})


@pytest.mark.slow
def test_it_takes_every_new_write_and_keeps_its_answers(old, cli, file, pipeline):
    old.prune("small", "sharded", size=60)
    old.dedup("spark", save="unique")
    old.annotate("spark", model=pipeline)
    old.add("spark", file("we like milk"), append=True)
    old.annotate("spark", model=pipeline)
    assert old.sql("from probabilities('small')").height == 60
    assert "like milk" in old.count("spark", '"like" [pos="NOUN"]', cql=True)["value"]
    assert (format_of(old), set(old.check()["status"])) == (FORMAT, {"ok"})
    untouched = [
        known
        for known in ANSWERS["calls"]
        if known["call"][0] not in ("list", "sql") and "spark" not in known["call"]
    ]
    assert len(untouched) > 5
    for known in untouched:
        rows = cli(*known["call"], "--format", "json", "--warehouse", old.path).json
        kept = [{key: row[key] for key in known["rows"][0]} for row in rows]
        assert kept == [{key: nearly(each) for key, each in row.items()} for row in known["rows"]]


@pytest.mark.slow
def test_the_first_release_refuses_a_warehouse_once_its_format_rises(old, first_release):
    assert first_release(old, "list").returncode == 0
    old.index("sharded")
    before = stored(old)
    for call in (["list"], ["drop", "tea"]):
        ran = first_release(old, *call)
        assert ran.returncode == 1
        assert (
            f"format version {FORMAT}, and this lmsql reads up to 1. Upgrade lmsql." in ran.stderr
        )
    assert stored(old) == before
