"""Windows' drives, devices, shell and threads. `make windows` runs those that need it."""

import os
import sys
import threading
from pathlib import Path

import pytest

from lmsql.core.parameters import command_line, for_powershell
from lmsql.core.threads import preload

on_windows = pytest.mark.skipif(sys.platform != "win32", reason="needs Windows")


@pytest.mark.parametrize(
    ("word", "typed"),
    [
        ("book:train", "book:train"),
        ("--top", "--top"),
        ("", '""'),
        ("0,1", '"0,1"'),
        ("it's so", '"it\'s so"'),
        ("C:\\a b\\", "'C:\\a b\\'"),
        ('[word="it\'s"]', "'[word=\"it''s\"]'"),
        ("$5 isn’t", "'$5 isn’’t'"),
        ("“so”", "'“so”'"),
    ],
)
def test_a_word_stays_one_word_in_powershell(word, typed):
    assert for_powershell(word) == typed


@on_windows
def test_commands_are_shown_for_powershell():
    assert command_line("count", ["book", "it's"], {}) == 'lmsql count book "it\'s"'


def test_a_path_from_a_drive_is_no_part_of_a_corpus_named_as_the_drive(
    db, lines, tmp_path, monkeypatch
):
    monkeypatch.chdir(tmp_path)
    path = tmp_path / "a.txt" if os.name == "nt" else Path("c:/a.txt")
    path.parent.mkdir(exist_ok=True)
    path.write_text("soup")
    lines(str(path)[0], "tea")
    assert db.ngrams(str(path))["ngram"].to_list() == ["soup"]


@on_windows
def test_a_file_address_may_have_a_drive(db, file):
    assert db.ngrams(f"file:///{file('soup').as_posix()}")["ngram"].to_list() == ["soup"]


def test_a_name_is_no_file_name(db, lines):
    for name in ("con", "nul"):
        lines(name, name)
        assert db.ngrams(name.upper())["ngram"].to_list() == [name]


def test_on_windows_no_passing_thread_imports_a_module(monkeypatch):
    """Polars would crash there, in the next thread that got the same id."""
    threads = []
    with monkeypatch.context() as patch:
        patch.setattr("importlib.import_module", lambda _: threads.append(threading.get_ident()))
        patch.setattr(sys, "platform", "win32")
        preload("not_imported")
    assert threads == [threading.get_ident()]
