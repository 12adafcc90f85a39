"""The warehouses that the releases wrote, with their answers. They are never written again.

format_1 has every kind of object of the first release. format_2 has rules 2, layers, a model of
tags and an index, and format_2_models records, subwords, and pruned and neural models. format_3
has rules 3, derived tables, turns, saved tables, views and measures, a history and an export.
"""

import hashlib
import json
import shutil
from pathlib import Path

import duckdb
import pytest

import lmsql
from lmsql.storage.manifest import FORMAT

HERE = Path(__file__).parent
FORMATS = {"format_1": 1, "format_2": 2, "format_2_models": 2, "format_3": 3}


def answers(name):
    known = json.loads((HERE / f"{name}_answers.json").read_bytes())
    return known["calls"] if name == "format_1" else known


@pytest.fixture
def opened(tmp_path):
    return lambda name: lmsql.connect(shutil.copytree(HERE / name, tmp_path / name))


def manifest_of(db):
    return json.loads((db.path / "manifest.json").read_bytes())


def assert_whole(db):
    assert set(db.check()["status"]) == {"ok"}


def assert_answers(db, cli, known):
    """Later releases may add columns, and a network's last digits vary with the processor."""
    tolerance = 1e-4 if "network" in known["call"] else 1e-9

    def nearly(value):
        return pytest.approx(value, rel=tolerance) if isinstance(value, float) else value

    rows = cli(*known["call"], "--format", "json", "--warehouse", db.path).json
    kept = [{key: row[key] for key in known["rows"][0]} for row in rows]
    assert kept == [{k: nearly(v) for k, v in row.items()} for row in known["rows"]], known["call"]


def corpora_of(db):
    return db.list().filter(kind="corpus")["name"]


def test_the_present_format_has_a_warehouse():
    assert FORMAT in FORMATS.values()


@pytest.mark.parametrize("name", FORMATS)
def test_it_is_whole(opened, name):
    db = opened(name)
    assert manifest_of(db)["format"] == FORMATS[name]
    assert_whole(db)


@pytest.mark.parametrize(
    ("name", "known"),
    [(name, known) for name in FORMATS for known in answers(name)],
    ids=lambda each: each if isinstance(each, str) else " ".join(each["call"])[:60],
)
def test_it_gives_its_answers(opened, cli, name, known):
    assert_answers(opened(name), cli, known)


@pytest.mark.parametrize("name", [name for name, number in FORMATS.items() if number < 3])
def test_it_gains_derived_tables_and_keeps_its_answers(opened, cli, name):
    db = opened(name)
    for corpus in corpora_of(db):
        db.index(corpus)
    for corpus in manifest_of(db)["corpora"]:
        assert {"counts", "pairs", "places", "words"} <= set(corpus["derived"])
    assert_whole(db)
    for known in answers(name):
        assert_answers(db, cli, known)


def test_format_3_loses_its_derived_tables_and_keeps_its_answers(opened, cli):
    db = opened("format_3")
    for corpus in corpora_of(db):
        db.index(corpus, drop=True)
    assert not any(corpus["derived"] for corpus in manifest_of(db)["corpora"])
    for known in answers("format_3"):
        assert_answers(db, cli, known)


@pytest.mark.parametrize("name", FORMATS)
def test_it_can_be_read_without_lmsql_as_its_readme_says(name):
    manifest = json.loads((HERE / name / "manifest.json").read_bytes())
    checksum = manifest.pop("checksum")
    assert checksum == hashlib.sha256(json.dumps(manifest, sort_keys=True).encode()).hexdigest()
    for corpus in manifest["corpora"]:
        tokens, vocabulary = (
            duckdb.read_parquet(
                [str(HERE / name / each["path"]) for each in corpus["tables"][table]]
            )
            for table in ("tokens", "vocabulary")
        )
        assert len(tokens.join(vocabulary, "token")) == corpus["sizes"]["tokens"]


def test_format_1_has_all_its_names(opened):
    names = json.loads((HERE / "format_1_answers.json").read_bytes())["names"]
    assert opened("format_1").check()["name"].to_list() == names


def test_one_answer_of_format_1_is_worked_by_hand(opened):
    # p(we | <BOS>) p(like | we) p(tea | like) p(<EOS> | tea)
    scores = opened("format_1").score("mle", text="we like tea", by="token")
    assert scores["probability"].to_list() == pytest.approx([2 / 3, 2 / 3, 1 / 2, 1 / 2])


def test_a_model_of_format_1_still_knows_its_own_text(opened, caplog):
    opened("format_1").perplexity("mle", HERE.parents[1] / "examples" / "tea.txt")
    assert "was trained on all" in caplog.text


def test_format_1_can_be_written_to(opened, file):
    db = opened("format_1")
    db.add("tea", file("we like milk"), append=True)
    db.train("milk", "tea", order=1, smoothing="mle", unit="lemma")
    db.drop("pruned")
    assert db.prob("milk", "we")["probability"].item() == pytest.approx(4 / 21)
    assert_whole(db)


def test_format_2_can_be_written_to(opened, file):
    db = opened("format_2")
    db.add("posts", file("More #snow."), append=True)
    assert db.count("posts", "#snow")["count"].item() == 3
    assert_whole(db)


def test_subwords_and_models_of_format_2_can_be_written_to(opened, file):
    db = opened("format_2_models")
    db.add("pieces", file("The gull slept."), append=True)
    db.index("small")
    assert db.sql("select max(sentence) from tokens where corpus = 'pieces'").item() == 6
    assert_whole(db)


def test_an_index_of_format_2_is_built_again_once_with_checksums_of_blocks(opened, caplog):
    db = opened("format_2")
    right = db.load("words").score("More #snow.")
    db.index("words")
    assert "already" not in caplog.text
    assert any(b"blocks" in each.read_bytes() for each in db.path.glob("data/*/index-*"))
    db.index("words")
    assert "already" in caplog.text
    assert db.load("words").score("More #snow.") == pytest.approx(right)


def test_records_of_format_2_come_back_as_they_came(opened, tmp_path):
    opened("format_2_models").export("notes", tmp_path / "notes.jsonl", original=True)
    first, *others = (tmp_path / "notes.jsonl").read_text().splitlines()
    assert json.loads(first) == {"id": 1037, "tags": ["sea"], "text": "The keeper lit the lamp."}
    assert len(others) == 2


def test_format_3_can_be_written_to(opened, file):
    db = opened("format_3")
    db.add("letters", file("author,text\nAda,The soup was cold.", "late.csv"), append=True)
    db.index("letters")
    assert db.count("letters", "the soup")["count"].item() == 5
    assert db.sql("select letters from authors where author = 'Ada'").item() == 3
    assert db.history()["command"].str.contains("--append").sum() == 2
    assert_whole(db)


def test_format_3_still_knows_the_tokens_that_it_exported(opened, caplog):
    opened("format_3").train("again", HERE / "format_3_export.txt", order=1)
    assert "as exported tokens" in caplog.text
