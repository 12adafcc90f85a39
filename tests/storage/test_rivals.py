"""Several processes on one warehouse."""

import shutil
import subprocess
from pathlib import Path

import pytest
from programs import finish, start

from lmsql import LmsqlError, connect

pytestmark = pytest.mark.slow

# Each writer does its work, then waits at the commit lock until its standard input closes.
AT_THE_LOCK = """
def wait(event, arguments):
    if event == "open" and str(arguments[0]).endswith("commit.lock") and not sys.stdin.closed:
        print("ready", flush=True)
        sys.stdin.read()
        sys.stdin.close()
sys.addaudithook(wait)
"""
IN_THE_LOCK = AT_THE_LOCK.replace('"open"', '"os.rename"').replace("commit.lock", ".json")


def held(db, commands, prelude=AT_THE_LOCK):
    writers = [start(db, *each, prelude=prelude, stdin=subprocess.PIPE) for each in commands]
    assert [each.stdout.readline() for each in writers] == ["ready\n"] * len(writers)
    return writers


def raced(db, commands):
    writers = held(db, commands)
    for each in writers:
        each.stdin.close()
        each.stdin = None
    return [finish(each) for each in writers]


def test_writers_of_different_names_all_succeed_in_a_new_warehouse(db, file):
    ran = raced(db, [["add", f"text{k}", file("word " * k)] for k in range(1, 5)])
    assert [each.returncode for each in ran] == [0] * 4
    assert db.check().select("name", "status").rows() == [(f"text{k}", "ok") for k in range(1, 5)]
    assert db.list()["tokens"].to_list() == [1, 2, 3, 4]


def test_of_writers_of_one_name_exactly_one_succeeds(tea):
    ran = raced(tea, [["train", "model", "tea", "--order", order] for order in (1, 2, 3)])
    assert sorted(each.returncode for each in ran) == [0, 1, 1]
    assert all("already exists" in each.stderr for each in ran if each.returncode)
    assert ran[tea.show("model")["n"].item() - 1].returncode == 0
    assert set(tea.check()["status"]) == {"ok"}
    assert len(list(tea.path.glob("data/*"))) == 2


def test_a_model_that_is_dropped_while_it_is_pruned_leaves_a_whole_copy(tea):
    tea.train("model", "tea")
    (writer,) = held(tea, [["prune", "small", "model", "--size", 20]])
    tea.drop("model")
    assert finish(writer, "").returncode == 0
    assert tea.check().select("name", "status").rows() == [("tea", "ok"), ("small", "ok")]
    assert tea.sql("from probabilities('small')").height == 20


def test_changes_to_one_corpus_are_all_kept(tea, file):
    commands = [
        ["split", "tea"],
        ["split", "tea", "--prefix", "b"],
        ["add", "tea", file("x"), "--append"],
        ["dedup", "tea", "--save", "unique"],
    ]
    assert [each.returncode for each in raced(tea, commands)] == [0, 0, 0, 0]
    assert tea.list().height == 8
    assert tea.show("tea")["tokens"].item() == 15


def test_text_that_is_appended_while_the_rest_is_tagged_is_kept(tea, file, pipeline):
    (tagger,) = held(tea, [["annotate", "tea", "--model", pipeline]])
    tea.add("tea", file("we like milk"), append=True)
    assert finish(tagger, "").returncode == 0
    tagged = "select count(pos), count(*) from tokens"
    assert tea.sql(tagged).row(0) == (14, 17)
    tea.annotate("tea", model=pipeline)
    assert tea.sql(tagged).row(0) == (17, 17)


def test_rows_that_rivals_append_all_come_back_as_they_came(db, file, tmp_path):
    records = [f'{{"id": {k}, "text": "row {k}"}}' for k in range(3)]
    first, *rest = (file(record, f"{k}.jsonl") for k, record in enumerate(records))
    db.add("rows", first)
    ran = raced(db, [["add", "rows", path, "--append"] for path in rest])
    kept = [record for record, each in zip(records[1:], ran, strict=True) if not each.returncode]
    assert kept
    assert all("Run this again" in each.stderr for each in ran if each.returncode)
    db.export("rows", tmp_path / "out.jsonl", original=True)
    assert sorted((tmp_path / "out.jsonl").read_text().splitlines()) == [records[0], *kept]


def test_of_rivals_that_save_one_name_only_the_winner_is_in_the_history(tea):
    ran = raced(
        tea,
        [["sql", "select 0", "--save", "kept"], ["sql", "select 1", "--save", "kept", "--view"]],
    )
    assert sorted(each.returncode for each in ran) == [0, 1]
    winner = tea.sql("from kept").item()
    assert ran[winner].returncode == 0
    assert [f"select {winner}" in each for each in tea.history()["command"]] == [False, True]


def test_topics_are_saved_as_both_tables_or_neither(db, lines):
    lines("book", "\n".join(f"a{k % 2} b{k % 2} c{k % 3} d{k % 5} e{k % 7}" for k in range(400)))
    (writer,) = held(db, [["topics", "book", "--count", 2, "--passage", 10, "--save", "themes"]])
    db.sql("select 1", save="themes_documents")
    assert "already exists" in finish(writer, "").stderr
    assert db.list()["name"].to_list() == ["book", "themes_documents"]


def test_measures_and_derived_tables_keep_text_that_is_appended_meanwhile(tea, file):
    writers = held(tea, [["measure", "tea", "--save"], ["index", "tea"]])
    tea.add("tea", file("we like milk"), append=True)
    for writer in writers:
        ran = finish(writer, "")
        assert ran.returncode == 0 or "Run this again" in ran.stderr, ran.stderr
    tea.index("tea")
    assert tea.count("tea", "we like")["count"].to_list() == [3]
    assert set(tea.check()["status"]) == {"ok"}


def test_a_table_that_is_derived_from_a_replaced_corpus_is_not_kept(tea, lines):
    (indexer,) = held(tea, [["index", "tea"]])
    lines("tea", "coffee and coffee")
    assert "Traceback" not in finish(indexer, "").stderr
    assert tea.ngrams("tea").select("ngram", "count").rows() == [("coffee", 2), ("and", 1)]
    assert tea.check().select("name", "status").rows() == [("tea", "ok")]


def test_rivals_that_each_upgrade_an_old_warehouse_both_succeed(tmp_path):
    old = connect(
        shutil.copytree(Path(__file__).parents[1] / "promises/format_2", tmp_path / "old")
    )
    names, history = set(old.list()["name"]), set(old.history()["command"])
    ran = raced(old, [["train", "new", "posts"], ["sql", "select 1", "--save", "one"]])
    assert [each.returncode for each in ran] == [0, 0]
    assert set(old.list()["name"]) == names | {"new", "one"}
    assert len(set(old.history()["command"]) - history) == 2
    assert set(old.check()["status"]) == {"ok"}


def test_a_reader_keeps_its_answer_while_its_corpus_is_replaced(tea, lines):
    expected = finish(start(tea, "ngrams", "tea", "--format", "csv")).stdout
    # It has its snapshot, and has read no data, when it makes the engine's scratch folder.
    pause = AT_THE_LOCK.replace('"open"', '"import"').replace("commit.lock", "lmsql.engine.duck")
    (reader,) = held(tea, [["ngrams", "tea", "--format", "csv"]], pause)
    lines("tea", "coffee")
    tea.drop("tea")
    assert finish(reader, "").stdout == expected


def test_a_live_writers_lock_is_waited_for_and_a_dead_ones_is_not(tea, lines, monkeypatch):
    monkeypatch.setattr("lmsql.storage.store.COMMIT_WAIT_SECONDS", 0.2)
    (writer,) = held(tea, [["drop", "tea"]], IN_THE_LOCK)
    with pytest.raises(LmsqlError, match="Another command has been committing"):
        lines("more", "milk")
    writer.kill()
    finish(writer)
    lines("more", "milk")
    assert tea.list()["name"].to_list() == ["more", "tea"]
