"""Under Windows' rule, that a file cannot be deleted or replaced while it is open or mapped."""

import gc
import io
import mmap
import sys
import tempfile
import threading
import time
import zipfile
from pathlib import Path

import held_files
import polars as pl
import pytest

from lmsql import LmsqlError

pytestmark = pytest.mark.skipif(sys.platform == "darwin", reason="macOS has no /proc")
sees_refusals = pytest.mark.skipif(sys.platform == "win32", reason="real refusals are not listed")


@pytest.fixture(autouse=True)
def refused(monkeypatch):
    monkeypatch.setattr("lmsql.core.files.WAIT_SECONDS", 0.1)
    with held_files.enforced() as paths:
        yield paths


def unnamed_files(db):
    manifest = (db.path / "manifest.json").read_text()
    paths = (path.relative_to(db.path).as_posix() for path in db.path.glob("data/*/*"))
    return [path for path in paths if path not in manifest]


def test_the_rule_refuses_open_and_mapped_files_and_no_others(file):
    path, other = file("a"), file("b")
    with path.open("rb") as opened:
        for act in (path.unlink, lambda: other.replace(path), lambda: path.replace(other)):
            with pytest.raises(PermissionError):
                act()
        mapping = mmap.mmap(opened.fileno(), 0, access=mmap.ACCESS_READ)
    with mapping, pytest.raises(PermissionError):
        path.unlink()
    path.unlink()


@pytest.mark.slow
@sees_refusals
@pytest.mark.parametrize(
    "command",
    ["train model tea --prune 0,1", "tune model tea --dev dev --order 1-3 --smoothing witten-bell"],
)
def test_counts_are_deleted_only_once_their_sync_is_over(
    tea, lines, cli, monkeypatch, refused, command
):
    def slow_sync(path):
        with path.open("rb+"):
            time.sleep(3 * path.name.startswith("counts_3"))

    lines("dev", "bread like cold\n")
    monkeypatch.setattr("lmsql.storage.store.sync_file", slow_sync)
    ran = cli(*command.split())
    assert ran.code == 0, ran.err
    assert not list(tea.path.glob("data/*/counts_3*"))
    assert ([path for path in refused if path.suffix != ".lock"], unnamed_files(tea)) == ([], [])


def test_a_mapped_index_outlives_its_model_and_goes_with_the_next_write(tea, lines):
    tea.train("model", "tea")
    loaded = tea.load("model")
    expected = loaded.score("we like tea")
    tea.train("model", "tea", order=1, replace=True)
    assert loaded.score("we like tea") == expected
    assert unnamed_files(tea)
    del loaded
    gc.collect()
    lines("more", "milk")
    assert unnamed_files(tea) == []


def test_a_file_that_another_program_holds_keeps_no_other_from_going(tea):
    with next(tea.path.glob("data/*/tokens*")).open("rb") as held:
        tea.drop("tea")
        assert list(tea.path.glob("data/*/*")) == [Path(held.name)]


def test_a_dead_commands_lock_is_cleared(tea):
    (lock := tea.path / "work" / f"lmsql-{'0' * 16}.lock").touch()
    tea.drop("tea")
    assert not lock.exists()


@sees_refusals
def test_a_commit_waits_for_a_reader_of_the_manifest(tea, monkeypatch, refused):
    def let_go_once_it_is_felt():
        while manifest not in refused and not reader.closed:
            time.sleep(0.01)
        reader.close()

    monkeypatch.setattr("lmsql.core.files.WAIT_SECONDS", 30)
    manifest = tea.path / "manifest.json"
    with manifest.open("rb") as reader:
        threading.Thread(target=let_go_once_it_is_felt).start()
        tea.drop("tea")
    assert manifest in refused
    assert tea.list().is_empty()


def test_a_reader_waits_while_the_manifest_is_being_replaced(tea, monkeypatch):
    read, failures = Path.read_bytes, [PermissionError()]

    def read_after_a_failure(path):
        if path.name == "manifest.json" and failures:
            raise failures.pop()
        return read(path)

    monkeypatch.setattr(Path, "read_bytes", read_after_a_failure)
    assert (tea.list()["name"].to_list(), failures) == (["tea"], [])


def test_a_manifest_that_stays_open_refuses_the_change_and_a_backup_does_not(tea, caplog):
    with (tea.path / "manifest.json").open("rb"), pytest.raises(LmsqlError, match="is open in"):
        tea.train("model", "tea")
    assert (tea.list()["name"].to_list(), unnamed_files(tea)) == (["tea"], [])
    with (tea.path / "manifest.backup").open("rb"):
        tea.drop("tea")
    assert tea.list().is_empty()
    assert "The change is stored" in caplog.text


def test_an_output_that_is_open_in_excel_is_named_and_kept(tea, cli, file, tmp_path):
    output = file("earlier", "words.csv")
    with output.open("rb"):
        ran = cli("ngrams", "tea", "--output", output)
    assert ran.code == 1
    assert "words.csv is open in another program, such as Excel. Close it" in ran.err
    assert "folder" not in ran.err
    assert (output.read_text(), list(tmp_path.glob(".lmsql-*"))) == ("earlier", [])


def test_it_is_refused_before_the_work_if_it_cannot_be_opened(tea, cli, file, monkeypatch):
    output, usual = file("earlier", "sizes.xlsx"), Path.open

    def as_under_excel(path, mode="r", *arguments, **options):
        if path == output and mode != "rb":
            raise PermissionError
        return usual(path, mode, *arguments, **options)

    monkeypatch.setattr(Path, "open", as_under_excel)
    assert "such as Excel" in cli("train", "model", "tea", "--output", output).err
    assert tea.list()["name"].to_list() == ["tea"]


def zipped(name, content):
    with zipfile.ZipFile(stream := io.BytesIO(), "w") as archive:
        archive.writestr(name, content)
    return stream.getvalue()


@pytest.fixture
def temporary(monkeypatch, tmp_path):
    (folder := tmp_path / "temporary").mkdir()
    monkeypatch.setattr(tempfile, "tempdir", str(folder))
    return folder


@pytest.mark.parametrize("suffix", ["docx", "odt", "epub", "xlsx", "pdf", "parquet", "arrow"])
def test_a_bad_file_in_a_zip_is_closed_and_its_copy_deleted(db, tmp_path, temporary, suffix):
    (path := tmp_path / "all.zip").write_bytes(zipped(f"bad.{suffix}", zipped("other", "tea")))
    with pytest.raises(LmsqlError, match=rf"Cannot read .*bad\.{suffix}"):
        db.add("all", path)
    assert list(temporary.glob("*/copy*")) == []


@pytest.mark.parametrize(
    ("suffix", "form"), [("arrow", "ipc"), ("arrow", "ipc_stream"), ("parquet", "parquet")]
)
def test_a_table_in_a_zip_leaves_no_copy(db, tmp_path, temporary, suffix, form):
    frame, content = pl.DataFrame({"text": ["We like tea, and we like soup."]}), io.BytesIO()
    getattr(frame, f"write_{form}")(content)
    (path := tmp_path / "all.zip").write_bytes(zipped(f"rows.{suffix}", content.getvalue()))
    assert db.add("all", path)["tokens"].item() == 9
    assert list(temporary.glob("*/copy*")) == []
