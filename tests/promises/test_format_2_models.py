"""More of format 2: records, subwords, and pruned and neural models. Never write it again."""

import json
import shutil
from pathlib import Path

import pytest

import lmsql

HERE = Path(__file__).parent
ANSWERS = json.loads((HERE / "format_2_models_answers.json").read_text(encoding="utf-8"))


@pytest.fixture
def old(tmp_path):
    return lmsql.connect(shutil.copytree(HERE / "format_2_models", tmp_path / "old"))


def nearly(value, tolerance):
    return pytest.approx(value, rel=tolerance) if isinstance(value, float) else value


def test_it_is_whole(old):
    assert json.loads((old.path / "manifest.json").read_bytes())["format"] == 2
    assert set(old.check()["status"]) == {"ok"}


@pytest.mark.parametrize("known", ANSWERS, ids=lambda known: " ".join(known["call"])[:60])
def test_it_gives_its_answers(old, cli, known):
    rows = cli(*known["call"], "--format", "json", "--warehouse", old.path).json
    # Later releases may add columns, and a network's last digits vary with the processor.
    kept = [{key: row[key] for key in known["rows"][0]} for row in rows]
    tolerance = 1e-4 if "network" in known["call"] else 1e-9
    assert kept == [{k: nearly(v, tolerance) for k, v in row.items()} for row in known["rows"]]


def test_its_records_come_back_as_they_came(old, tmp_path):
    old.export("notes", tmp_path / "notes.jsonl", original=True)
    first, *others = (tmp_path / "notes.jsonl").read_text().splitlines()
    assert json.loads(first) == {"id": 1037, "tags": ["sea"], "text": "The keeper lit the lamp."}
    assert len(others) == 2


def test_it_can_be_written_to(old, file):
    old.add("pieces", file("The gull slept."), append=True)
    old.index("small")
    assert old.sql("select max(sentence) from tokens where corpus = 'pieces'").item() == 6
    assert set(old.check()["status"]) == {"ok"}
