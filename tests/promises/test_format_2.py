"""A warehouse of format 2: rules 2, layers, a model of tags and an index. Never write it again."""

import json
import shutil
from pathlib import Path

import pytest

import lmsql

HERE = Path(__file__).parent
ANSWERS = json.loads((HERE / "format_2_answers.json").read_text(encoding="utf-8"))


@pytest.fixture
def old(tmp_path):
    return lmsql.connect(shutil.copytree(HERE / "format_2", tmp_path / "old"))


def nearly(value):
    return pytest.approx(value, rel=1e-9) if isinstance(value, float) else value


def test_it_is_whole(old):
    assert json.loads((old.path / "manifest.json").read_bytes())["format"] == 2
    assert set(old.check()["status"]) == {"ok"}


@pytest.mark.parametrize("known", ANSWERS, ids=lambda known: " ".join(known["call"])[:60])
def test_it_gives_its_answers(old, cli, known):
    rows = cli(*known["call"], "--format", "json", "--warehouse", old.path).json
    # Later releases may add columns.
    kept = [{key: row[key] for key in known["rows"][0]} for row in rows]
    assert kept == [{key: nearly(each) for key, each in row.items()} for row in known["rows"]]


def test_it_can_be_written_to(old, file):
    old.add("posts", file("More #snow."), append=True)
    assert old.count("posts", "#snow")["count"].item() == 3
    assert set(old.check()["status"]) == {"ok"}


def test_its_index_is_built_again_once_with_checksums_of_blocks(old, caplog):
    right = old.load("words").score("More #snow.")
    old.index("words")
    assert "already" not in caplog.text
    assert any(b"blocks" in each.read_bytes() for each in old.path.glob("data/*/index-*"))
    old.index("words")
    assert "already" in caplog.text
    assert old.load("words").score("More #snow.") == pytest.approx(right)
