import hashlib
import json
import os
import shlex
import shutil
import subprocess
import sys
from pathlib import Path

import polars as pl
import pytest
from treebanks import conllu

import lmsql
from lmsql.engine.recording import without_credentials

pytestmark = pytest.mark.skipif(sys.platform == "win32", reason="needs sh")

STORY = "We like tea. They like the soup. We do not want bread. Tea is what we like. " * 5
# Stands for lmsql, and notes each call, since starting the real one so often would take long.
NOTING = """#!/bin/sh
printf '%s\\0' "$LMSQL_WAREHOUSE" "$PWD" "$@" '<end>' >>"$CALLS"
"""


@pytest.fixture
def sources(tmp_path, monkeypatch):
    (folder := tmp_path / "sources").mkdir()
    (folder / "story.txt").write_text(STORY)
    (folder / "more.txt").write_text("Soup is cold. We like bread.")
    monkeypatch.chdir(folder)
    return folder


@pytest.fixture
def replay(tmp_path, monkeypatch):
    """Run a script with sh in an empty folder, and then the calls that it made."""
    from lmsql.cli.main import exit_code

    (program := tmp_path / "bin" / "lmsql").parent.mkdir()
    program.write_text(NOTING)
    program.chmod(0o755)
    (empty := tmp_path / "empty").mkdir()

    def run(script, code=0):
        (calls := tmp_path / "calls").write_text("")
        env = {"PATH": f"{program.parent}:{os.environ['PATH']}", "CALLS": str(calls)}
        ran = subprocess.run(["sh"], input=script, cwd=empty, env=env, text=True, stderr=-1)
        assert ran.returncode == code, ran.stderr
        for call in os.fsdecode(calls.read_bytes()).split("<end>\0")[:-1]:
            warehouse, folder, *words = call.split("\0")[:-1]
            monkeypatch.setenv("LMSQL_WAREHOUSE", warehouse)
            monkeypatch.chdir(folder)
            assert exit_code(words) == 0, words
        return lmsql.connect(empty / "warehouse"), ran.stderr

    return run


def answers(db):
    found = {"list": db.list().rows(), "check": db.check().rows()}
    for view in ("documents", "tokens", "parts"):
        found[view] = db.sql(f"from {view} order by all").to_dicts()
    for name, kind in db.list()["name", "kind"].rows():
        if kind == "model":
            found[name] = db.score(name, text="We like cold tea.")["perplexity"].round(9).item()
        elif kind in ("table", "view"):
            found[name] = db.sql(f"from {name} order by all").rows()
    return found


def commands(db):
    return db.history().unique("step", maintain_order=True)["command"].to_list()


def test_the_script_makes_every_kind_of_entry_again(db, sources, replay, cli):
    rows = [{"body": f"We like tea {k % 3} times.", "year": 1900 + k} for k in range(6)]
    Path("rows.jsonl").write_text("\n".join(map(json.dumps, rows)))
    Path("tree.conllu").write_text(conllu("We/PRON like/VERB tea/NOUN"))
    Path("phrases.txt").write_text("like tea\n")
    Path("codes.csv").write_text("word,code\ntea,drink\n")
    Path("query.sql").write_text(
        "select word, code, count from unigrams join 'codes.csv' using (word)"
    )
    db.add("story", "story.txt", phrases="phrases.txt")
    db.split("story", shares=[60, 20, 20], seed=3)
    db.add("story", sources / "more.txt", append=True)
    db.add("rows", ["rows.jsonl"], text_column="body")
    db.add("tree", "tree.conllu")
    db.subset("rows", "late", where="year > 1902")
    db.dedup("rows", save="unique")
    db.train("one", text="story:train", order=2, smoothing="interpolation", weights=(0.7, 0.3))
    db.train("two", ["story:train", "more.txt"], order=2)
    db.tune("tuned", "story:train", dev="story:dev", order=range(1, 3), smoothing=["witten-bell"])
    db.mix("both", "one", "two", dev="story:dev")
    db.export("two", "two.arpa")
    db.prune("small", "two", threshold=1e-3)
    db.score("one", "rows", by="document", save="fit")
    db.drop("one")
    db.train("two", "rows", order=1, replace=True)
    db.import_("imported", "two.arpa")
    db.filter("small", "more.txt", output="kept.txt")
    db.drop("story:dev")
    db.sql(file="query.sql", save="coded")
    db.sql("from coded where count > $least", {"least": 1}, save="often", view=True)
    script = cli("history").out
    assert hashlib.sha256(STORY.encode()).hexdigest() in script
    assert "filter" not in script
    assert set(db.list()["name"]) <= set(db.history()["name"])
    again, said = replay(script)
    assert answers(again) == answers(db)
    assert commands(again) == commands(db)
    assert not said


def test_only_what_is_still_needed_stays(db, sources):
    db.add("draft", "story.txt")
    db.drop("draft")
    db.add("story", "story.txt")
    for order in (1, 2, 3):
        db.train("model", "story", order=order, replace=True)
    db.add("story", "more.txt", replace=True)
    db.drop("story")
    assert commands(db) == [
        "lmsql add story story.txt",
        "lmsql train model story --order 3 --replace",
        "lmsql drop story",
    ]
    db.drop("model")
    assert db.history().is_empty()


def test_a_table_of_all_corpora_keeps_a_dropped_one_in_the_history(db, sources, replay):
    db.add("story", "story.txt")
    db.add("more", "more.txt")
    db.sql("select corpus, count(*) from tokens group by all", save="sizes")
    db.drop("more")
    assert answers(replay(db.history_script())[0]) == answers(db)


def test_a_source_that_changed_or_is_gone_stops_the_script(db, sources, replay):
    db.add("story", "story.txt")
    Path("story.txt").write_text("Other words.")
    assert "story.txt has changed" in replay(db.history_script(), code=1)[1]
    Path("story.txt").unlink()
    assert "no file story.txt" in replay(db.history_script(), code=1)[1]


def test_sources_beside_the_script_come_first(db, sources, replay, tmp_path):
    db.add("story", "story.txt")
    shutil.move("story.txt", tmp_path / "empty")
    assert answers(replay(db.history_script())[0]) == answers(db)
    assert "a warehouse already" in replay(db.history_script(), code=1)[1]


def test_many_checksums_stay_out_of_the_manifest(db, sources):
    Path("many").mkdir()
    for k in range(30):
        Path(f"many/{k}.txt").write_text(f"Tea {k}.")
    db.add("many", "many")
    checksum = hashlib.sha256(b"Tea 29.").hexdigest()
    assert f"verify {checksum} many/29.txt" in db.history_script()
    assert checksum not in (db.path / "manifest.json").read_text()
    next(db.path.rglob("sources-*")).write_text("{}")
    assert db.check().filter(status="damaged")["name"].to_list() == ["history"]


@pytest.mark.parametrize(
    "text",
    ["$(touch ran) `touch ran`", "a'; touch ran #", "a'\ntouch ran\n", "\x1b[2K\r\t\\", "-x"],
)
def test_text_stays_text(db, sources, replay, tmp_path, text):
    Path(name := f"{text}.txt").write_text(STORY)
    db.add("story", name)
    db.sql(f"select '{text.replace(chr(39), chr(39) * 2)}' as said", save="quoted")
    db.sql(f"-- note\nselect $${text}$$ as said", save="said")
    db.sql(f"select $${text}$$ as said from mine", tables={"mine": db.list()}, save="lost")
    script = db.history_script()
    db.drop("lost")
    assert "\x1b" not in script
    assert answers(replay(script)[0]) == answers(db)
    assert not list(tmp_path.rglob("ran"))


def test_what_cannot_be_made_again_says_so_and_the_rest_is_made(db, sources, replay, cli, caplog):
    db.add("frame", pl.DataFrame({"text": ["We like tea."]}))
    db.train("model", "frame", order=1)
    cli("add", "piped", "-", stdin="We like soup.")
    db.add("story", "story.txt")
    missing = dict(db.history()["name", "missing"].rows())
    assert "memory" in missing["frame"]
    assert "needs 'frame'" in missing["model"]
    assert "standard input" in missing["piped"]
    assert "cannot make 'frame', 'model', 'piped'" in caplog.text
    again, said = replay(db.history_script())
    assert again.list()["name"].to_list() == ["story"]
    assert "frame, model, piped" in said


@pytest.mark.parametrize(
    ("given", "kept"),
    [
        ("https://me:p@ss'w@host/a.txt", "https://host/a.txt"),
        ("https://host/a.txt?X-Amz-Date=1&s=2", "https://host/a.txt"),
        ("hf://datasets/a/b@main/?.txt", "hf://datasets/a/b@main/?.txt"),
        ("from 'https://host/a.csv?sig=1' limit 1", "from 'https://host/a.csv' limit 1"),
        ("url = 'https://host/?page=2'", "url = 'https://host/?page=2'"),
        ("create or replace secret s (secret 'a;b'); select 1", "; select 1"),
        ("set s3_secret_access_key = 'a'; select 1", "; select 1"),
    ],
)
def test_credentials_are_taken_out(given, kept):
    assert without_credentials(given) == kept


def test_no_credentials_reach_the_manifest(db):
    db.sql("select length('https://me:hunter2@localhost/a') as n", save="n")
    assert "hunter2" not in (db.path / "manifest.json").read_text()
    assert "credentials" in db.history()["missing"].item()


def test_a_format_gives_a_table_and_an_output_a_script(db, sources, cli):
    db.add("story", "story.txt")
    row = cli("history", "--format", "json").json[0]
    assert [*row.items()][:2] == [("name", "story"), ("command", "lmsql add story story.txt")]
    assert cli("history", "--output", "again.sh").code == 0
    assert Path("again.sh").read_text() == db.history_script()


def test_entries_without_a_record_give_what_they_can(db, sources, replay):
    db.add("story", sources / "story.txt")
    db.split("story", shares="70/30", seed=2, prefix="a")
    db.subset("story:a-train", "opening", by="sentence", where="sentence < 9")
    db.dedup("story", save="unique")
    db.train("z", "story:a-train", order=2, smoothing="add-lambda", lambda_=0.2, unit="form")
    db.train("y", "story", order=2, unit="form", min_word_count=2)
    db.mix("both", "y", "z", weights="0.3,0.7")
    db.prune("a", "y", threshold=1e-3)
    with db._session() as session:
        session.store.commit(lambda manifest: type(manifest)(manifest.corpora, manifest.models))
    db.add("story", "more.txt", append=True)
    assert "did not record" in db.history()["missing"][0]
    assert answers(replay(db.history_script())[0]) == answers(db)


@pytest.mark.parametrize("name", ["format_1", "format_2", "format_2_models"])
def test_each_name_of_an_older_release_has_a_command(name, tmp_path):
    promised = Path(__file__).parents[1] / "promises" / name
    db = lmsql.connect(shutil.copytree(promised, tmp_path / name))
    history = db.history()
    assert set(db.list()["name"]) <= set(history["name"])
    assert all(shlex.split(each)[0] == "lmsql" for each in history["command"])
    assert subprocess.run(["sh", "-n"], input=db.history_script(), text=True).returncode == 0


def test_exported_tokens_are_not_read_again_as_prose(db, sources):
    db.add("story", "story.txt")
    db.export("story", "tokens.txt")
    db.train("model", "tokens.txt", order=1)
    assert "exported tokens" in db.history()["missing"][-1]


def test_rejected_records_are_not_written_again(db, sources, replay):
    Path("rows.jsonl").write_text('{"text": "We like tea."}\n{broken\n')
    db.add("rows", "rows.jsonl", rejected="bad.jsonl")
    db.add("copy", query="select upper(text) as text from documents")
    db.measure("rows", save=True)
    Path("bad.jsonl").write_text("corrected")
    assert answers(replay(db.history_script())[0]) == answers(db)
    assert Path("bad.jsonl").read_text() == "corrected"
