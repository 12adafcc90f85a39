"""A warehouse that the first release wrote, with every kind of object. Never write it again."""

import hashlib
import json
import shutil
from pathlib import Path

import duckdb
import pytest

import lmsql

HERE = Path(__file__).parent
ANSWERS = json.loads((HERE / "format_1_answers.json").read_text(encoding="utf-8"))


@pytest.fixture
def old(tmp_path):
    return lmsql.connect(shutil.copytree(HERE / "format_1", tmp_path / "old"))


def nearly(value):
    return pytest.approx(value, rel=1e-9) if isinstance(value, float) else value


def test_it_is_whole(old):
    found = old.check()
    assert set(found["status"]) == {"ok"}
    assert found["name"].to_list() == ANSWERS["names"]


@pytest.mark.parametrize("known", ANSWERS["calls"], ids=lambda known: " ".join(known["call"])[:60])
def test_it_gives_its_answers(old, cli, known):
    rows = cli(*known["call"], "--format", "json", "--warehouse", old.path).json
    # Later releases may add columns.
    kept = [{key: row[key] for key in known["rows"][0]} for row in rows]
    assert kept == [{key: nearly(each) for key, each in row.items()} for row in known["rows"]]


def test_one_answer_is_worked_by_hand(old):
    # p(we | <BOS>) p(like | we) p(tea | like) p(<EOS> | tea)
    factors = old.score("mle", text="we like tea", by="token")["probability"].to_list()
    assert factors == pytest.approx([2 / 3, 2 / 3, 1 / 2, 1 / 2])


def test_a_model_still_knows_its_own_text(old, caplog):
    old.perplexity("mle", HERE.parents[1] / "examples" / "tea.txt")
    assert "was trained on all" in caplog.text


def test_it_can_be_written_to(old, file):
    old.add("tea", file("we like milk"), append=True)
    old.train("milk", "tea", order=1, smoothing="mle", unit="lemma")
    old.drop("pruned")
    assert old.prob("milk", "we")["probability"].item() == pytest.approx(4 / 21)
    assert set(old.check()["status"]) == {"ok"}


def test_it_can_be_read_without_lmsql_as_its_readme_says():
    root = HERE / "format_1"
    manifest = json.loads((root / "manifest.json").read_bytes())
    checksum = manifest.pop("checksum")
    assert checksum == hashlib.sha256(json.dumps(manifest, sort_keys=True).encode()).hexdigest()
    (tea,) = (each for each in manifest["corpora"] if each["name"] == "tea")
    tokens, vocabulary = (
        duckdb.read_parquet([str(root / each["path"]) for each in tea["tables"][name]])
        for name in ("tokens", "vocabulary")
    )
    first = tokens.join(vocabulary, "token").filter("sentence = 1").order("position")
    assert first.select("form").fetchall() == [("we",), ("like",), ("tea",)]
