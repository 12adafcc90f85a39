"""A killed writer leaves the old state or the new. `make thorough` runs every kill."""

import itertools
import json
import os
import random
import shlex
import shutil
import signal
import subprocess
import sys
import time
from contextlib import suppress
from pathlib import Path

import pytest
from programs import THOROUGH, finish, run, start, state

import lmsql

pytestmark = pytest.mark.slow
signals = pytest.mark.skipif(sys.platform == "win32", reason="Windows sends no such signals")
# The exit code after `os.kill(pid, 9)`.
KILLED = 9 if sys.platform == "win32" else -9

WRITES = {
    "add": "add new more.txt --tokenizer whitespace",
    "add a table": "add rows more.jsonl",
    "append": "add book more.txt --append",
    "replace": "add book more.txt --replace --tokenizer whitespace",
    "split": "split book --seed 1 --replace",
    "dedup": "dedup book --save unique",
    "train": "train model book --order 4 --replace",
    "add subwords": "add new more.txt --tokenizer bpe:300",
    "train subwords": "train model book:train --tokenizer bpe:300 --replace",
    "index": "index model",
    "prune": "prune model model --size 1100 --replace",
    "drop": "drop book",
    "save a table": "sql 'from unigrams' --save words",
    "save a view": "sql 'from unigrams' --save kept --view --replace",
    "drop a table": "drop kept",
    "add a query": "add new --query 'from documents'",
    "add many files": "add new many",
    "reject a row": "add rows broken.jsonl --rejected rejected.jsonl",
    "subset": "subset book early --by sentence --where 'sentence < 9'",
    "save measures": "measure few --save",
    "save topics": "topics book --count 2 --passage 50 --save themes",
    "drop derived tables": "index book --drop",
    "upgrade format 1": "train model tea",
    "upgrade format 2": "add posts few.txt --append",
}
# The warehouse that a write starts from, where it is not the usual one.
STARTS = {
    "drop derived tables": "outgrown",
    "upgrade format 1": "format_1",
    "upgrade format 2": "format_2",
}
PROMISES = Path(__file__).parents[1] / "promises"
BROKEN_ROW = '{"text": "We\n'
if THOROUGH and (PIPELINE := os.environ.get("LMSQL_SPACY_MODEL")):
    WRITES["annotate"] = f"annotate few --model {PIPELINE}"

# From the commit lock on, the process dies just before its nth call on the file system.
DIE_AT = """
import os
left, committing = {}, False
def count(event, arguments):
    global left, committing
    committing = committing or (event == "open" and str(arguments[0]).endswith("commit.lock"))
    if committing and event in ("open", "os.rename", "os.remove", "os.rmdir", "fcntl.flock"):
        is_code = ".py" in str(arguments[0]) or str(arguments[0]).startswith("/proc/")
        if not is_code and not (left := left - 1):
            os.kill(os.getpid(), 9)
sys.addaudithook(count)
"""


def full_state(db):
    """The manifest comes first, since reading a corpus may store a derived table."""
    manifest = json.loads((db.path / "manifest.json").read_bytes())
    return {
        "format": manifest["format"],
        "indexed": ["pages" in corpus.get("derived", {}) for corpus in manifest["corpora"]],
        "columns": db.sql("from documents limit 0").columns,
        **state(db),
    }


class Scene:
    """A warehouse to copy, and what each write makes of it when nothing interferes."""

    def __init__(self, folder, lines):
        self.folder, self._outcomes, self._old = folder, {}, {}
        rng, words = random.Random(0), ["we", *(f"w{k}" for k in range(999))]
        weights = [1 / rank for rank in range(1, 1001)]
        for name in ("book.txt", "more.txt"):
            said = (" ".join(rng.choices(words, weights, k=20)) for _ in range(lines))
            (folder / name).write_text("\n".join(said))
        rows = ({"text": line} for line in (folder / "more.txt").read_text().split("\n"))
        (folder / "more.jsonl").write_text("\n".join(map(json.dumps, rows)))
        (folder / "broken.jsonl").write_text(BROKEN_ROW + (folder / "more.jsonl").read_text())
        db = lmsql.connect(folder / "original")
        db.add("book", folder / "book.txt", tokenizer="whitespace")
        (folder / "few.txt").write_text("We like tea.")
        db.add("few", folder / "few.txt")
        db.split("book", shares="90/10")
        db.train("model", "book:train", order=2)
        db.sql("select 1 as one", save="kept")
        (folder / "many").mkdir()
        for number in range(30):
            (folder / "many" / f"{number}.txt").write_text(f"We like tea {number}.")
        state(db)  # What this stores is then not stored again for each copy.
        for name in ("format_1", "format_2"):
            shutil.copytree(PROMISES / name, folder / name)

    def copy(self, origin="original"):
        if origin == "outgrown" and not (self.folder / origin).exists():
            db = lmsql.connect(shutil.copytree(self.folder / "original", self.folder / origin))
            db.index("book")
            db.add("book", self.folder / "few.txt", append=True)
        shutil.rmtree(self.folder / "copy", ignore_errors=True)
        (self.folder / "rejected.jsonl").unlink(missing_ok=True)
        return lmsql.connect(shutil.copytree(self.folder / origin, self.folder / "copy"))

    def old(self, origin):
        if origin not in self._old:
            self._old[origin] = full_state(self.copy(origin))
        return self._old[origin]

    def start(self, write, **options):
        db = self.copy(STARTS.get(write, "original"))
        return db, start(db, *shlex.split(WRITES[write]), cwd=self.folder, **options)

    def outcome(self, write):
        """The old state and the new, and how many seconds the write takes."""
        if write not in self._outcomes:
            old = self.old(STARTS.get(write, "original"))
            db, process = self.start(write)
            began = time.monotonic()
            assert (ran := finish(process)).returncode == 0, ran.stderr
            seconds = time.monotonic() - began
            new = full_state(db)
            assert new != old
            self._outcomes[write] = old, new, seconds
        return self._outcomes[write]

    def judge(self, db, write):
        """Whether the write took effect, given that nothing is lost or left over."""
        (old, new, _), found = self.outcome(write), full_state(db)
        assert found in (old, new)
        if write == "reject a row" and found == new:
            assert (self.folder / "rejected.jsonl").read_text() == BROKEN_ROW
        assert_sound(db)
        return found == new


def assert_sound(db):
    """Nothing is damaged, and the next write clears away all that the manifest does not name."""
    assert set(db.check()["status"]) == {"ok"}
    db.drop(db.list().filter(kind="model")["name"][0])
    manifest = (db.path / "manifest.json").read_text()
    left = {path.relative_to(db.path).as_posix() for path in db.path.rglob("*") if path.is_file()}
    debris = {path for path in left if json.dumps(path) not in manifest}
    debris -= {f"evaluations/{path.name}" for path in PROMISES.glob("*/evaluations/*")}
    assert debris <= {"manifest.json", "manifest.backup", "work/commit.lock"}


@pytest.fixture(scope="module")
def small(tmp_path_factory):
    return Scene(tmp_path_factory.mktemp("kills"), 100)


@pytest.fixture(scope="module")
def scene(tmp_path_factory):
    """Enough, when thorough, for the work to outlast the start-up and to fill two shards."""
    return Scene(tmp_path_factory.mktemp("kills"), 40_000 if THOROUGH else 2000)


@pytest.mark.parametrize("write", WRITES if THOROUGH else ["drop", "save a table"])
def test_a_kill_at_each_step_of_a_commit(small, write, record_property):
    small.outcome(write)
    took_effect = []
    for step in itertools.count(1):
        db, process = small.start(write, prelude=DIE_AT.format(step))
        ran = finish(process)
        if ran.returncode == 0:
            break
        assert ran.returncode == KILLED, ran.stderr
        took_effect.append(small.judge(db, write))
    record_property("kills", took_effect)
    assert took_effect == sorted(took_effect)
    assert set(took_effect) == {False, True}


def signalled(scene, seed, number):
    """A write that gets a signal at a seeded moment. If it ends first, the moment comes earlier."""
    write = list(WRITES)[seed % len(WRITES)]
    *_, seconds = scene.outcome(write)
    # The first part of a run is Python's own start.
    delay = seconds * random.Random(seed).uniform(0.3, 1)
    while True:
        db, process = scene.start(write)
        with suppress(subprocess.TimeoutExpired):
            process.wait(delay)
        process.send_signal(number)
        if (ran := finish(process)).returncode:
            return ran, scene.judge(db, write)
        delay *= 0.9


@signals
@pytest.mark.parametrize("seed", range(100 if THOROUGH else 6))
def test_a_kill_at_a_seeded_moment(scene, seed, record_property):
    ran, took_effect = signalled(scene, seed, signal.SIGKILL)
    record_property("kills", [took_effect])
    assert ran.returncode == KILLED


@signals
@pytest.mark.parametrize("seed", range(30 if THOROUGH else 5))
def test_ctrl_c_at_a_seeded_moment_prints_no_traceback(scene, seed):
    ran, _ = signalled(scene, seed, signal.SIGINT)
    assert ran.returncode in (130, -signal.SIGINT), ran.stderr
    assert "Traceback" not in ran.stderr
    assert "Error" not in ran.stderr


@signals
@pytest.mark.parametrize(
    "command",
    [
        ["sql", "select count(*) from range(1000000000000000) where hash(range) = 1"],
        ["add", "typed", "-"],
        ["metrics", "classification", "-"],
    ],
)
def test_ctrl_c_stops_what_would_never_end(tea, command):
    selection, writing = os.pipe()
    process = start(tea, *command, stdin=selection)
    while not list(tea.path.glob("work/lmsql-*")):
        time.sleep(0.05)
    time.sleep(2)
    process.send_signal(signal.SIGINT)
    ran = finish(process)
    os.close(selection)
    os.close(writing)
    assert (ran.returncode, ran.stderr.strip()) == (130, "")


def test_a_kill_in_the_first_write_leaves_a_warehouse_that_works(db, file):
    for step in range(1, 14, 1 if THOROUGH else 4):
        shutil.rmtree(db.path, ignore_errors=True)
        ran = run(db, "add", "tea", file("We like tea."), prelude=DIE_AT.format(step))
        assert ran.returncode == KILLED
        assert db.check().is_empty()
        assert db.add("tea", file("Tea."))["words"].item() == 1


@pytest.mark.parametrize(
    ("origin", "step"),
    [*itertools.product(["original", "outgrown"], range(1, 100, 1 if THOROUGH else 53))],
)
def test_a_kill_while_tables_are_derived_or_extended_loses_nothing(small, origin, step):
    old, db = small.old(origin), small.copy(origin)
    killed = run(db, "index", "book", prelude=DIE_AT.format(step))
    assert killed.returncode == KILLED
    assert state(db).items() <= old.items()
    assert db.index("book")["bytes"].item() > 0
    assert state(db).items() <= old.items()
    assert_sound(db)


@signals
@pytest.mark.parametrize("suffix", ["csv", "jsonl", "parquet"] if THOROUGH else ["parquet"])
def test_a_kill_in_a_streamed_output_leaves_the_earlier_file(tea, tmp_path, suffix):
    (folder := tmp_path / "out").mkdir()
    (path := folder / f"rows.{suffix}").write_text("earlier")
    process = start(tea, "sql", "select hash(range) from range(100000000)", "--output", path)
    while process.poll() is None and not any(x.stat().st_size for x in folder.glob("*/*draft")):
        time.sleep(0.01)
    process.kill()
    assert finish(process).returncode == KILLED
    assert path.read_text() == "earlier"
    tea.sql("select 1", output=path)
    assert list(folder.iterdir()) == [path]
