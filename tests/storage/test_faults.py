"""A disk that is really full, and a folder that is really read-only, in a private mount table."""

import errno
import shlex
import shutil
import subprocess
from pathlib import Path

import pytest
from programs import THOROUGH, assert_refused, files, finish, run, start, state

from lmsql import LmsqlError, connect

pytestmark = pytest.mark.slow

PRIVATELY = ["unshare", "--map-root-user", "--mount", "sh", "-ec"]
# The folder's files move to a disk with only so much more room, and are copied back afterwards.
CRAMPED = """
cp -a "$1" "$1.held"; mount -t tmpfs -o size=16m tmpfs "$1"; cp -a "$1.held/." "$1"
head -c "$2" /dev/zero > "$1/room"; cat /dev/zero > "$1/filler" 2> /dev/null || rm "$1/room"
folder=$1; shift 2; "$@" && code=0 || code=$?
rm -r "$folder/filler" "$folder.held"; cp -a "$folder" "$folder.held"; umount "$folder"
rm -r "$folder"; mv "$folder.held" "$folder"; exit $code
"""
READ_ONLY = 'mount --bind "$1" "$1"; mount -o remount,ro,bind "$1"; shift; exec "$@"'
thorough = pytest.mark.skipif(not THOROUGH, reason="LMSQL_THOROUGH is not set")


@pytest.fixture(scope="module")
def _mounts(tmp_path_factory):
    trial = [*PRIVATELY, 'mount -t tmpfs tmpfs "$1"', "sh", tmp_path_factory.mktemp("mount")]
    try:
        subprocess.run(trial, check=True, capture_output=True)
    except (OSError, subprocess.CalledProcessError):
        pytest.skip("this system lets no process have mounts of its own")


def cramped(folder, room=0):
    return [*PRIVATELY, CRAMPED, "sh", str(folder), str(room)]


def read_only(folder):
    return [*PRIVATELY, READ_ONLY, "sh", str(folder)]


@pytest.fixture
def stocked(db, lines, file):
    text = "\n".join(f"we w{k * 7919 % 10007} w{k % 97} w{k % 89}" for k in range(30_000))
    lines("book", text)
    db.train("model", "book")
    file(text, "more.txt")
    file("\n".join(f'{{"text": "{line}"}}' for line in text.split("\n")), "more.jsonl")
    file('{"text": "We go."}\n' + text, "broken.jsonl")
    return db


@pytest.mark.usefixtures("_mounts")
@pytest.mark.parametrize(
    ("command", "room"),
    [
        ("add more more.txt", 0),
        ("add rows more.jsonl", 100_000),
        ("add book more.txt --append", 100_000),
        ("index model", 400_000),
        ("overlap book --against book --save apart", 0),
        ("train model book --order 5 --replace", 400_000),
        ("train model book --tokenizer bpe:500 --replace", 100_000),
        ("prune small model --size 20000", 100_000),
        ("split book", 0),
        ("dedup book --save unique", 0),
        ("drop model", 0),
        ("index book", 0),
        ("sql 'from tokens' --save kept", 50_000),
        *(
            pytest.param(*each, marks=thorough)
            for each in [
                ("sql 'from tokens' --save kept --view", 0),
                ("add more --query 'select text from sentences'", 100_000),
                ("add rows more.jsonl --rejected rejected.jsonl", 100_000),
                ("measure book --save", 0),
                ("topics book --count 2 --passage 20 --save themes", 0),
            ]
        ),
    ],
)
def test_a_full_disk_gives_an_error_and_changes_nothing(stocked, tmp_path, command, room):
    before = files(stocked.path)
    ran = run(stocked, *shlex.split(command), through=cramped(stocked.path, room), cwd=tmp_path)
    assert_refused(ran, "No space left")
    assert files(stocked.path) == before


@pytest.mark.usefixtures("_mounts")
@pytest.mark.parametrize("name", ["format_1", "format_2"])
def test_a_full_disk_leaves_an_old_warehouse_in_its_format(tmp_path, name):
    old = connect(shutil.copytree(Path(__file__).parents[1] / "promises" / name, tmp_path / name))
    before = files(old.path)
    assert_refused(run(old, "drop", "tree", through=cramped(old.path)), "No space left")
    assert {path: each for path, each in files(old.path).items() if each} == {
        path: each for path, each in before.items() if each
    }


@pytest.mark.usefixtures("_mounts")
def test_a_full_disk_leaves_no_part_of_a_layer(tea, pipeline):
    before = files(tea.path)
    ran = run(tea, "annotate", "tea", "--model", pipeline, through=cramped(tea.path))
    assert_refused(ran, "No space left")
    assert files(tea.path) == before


@pytest.mark.usefixtures("_mounts")
@pytest.mark.parametrize(
    "command",
    [
        *(f"export book out/old.{suffix}" for suffix in ("txt", "jsonl", "parquet")),
        "filter model more.jsonl --output out/old.jsonl",
        "export model out/old.arpa",
        "export model out/old.arpa.zst",
        *(
            f"ngrams book -n 2 --top 0 --output out/old.{each}"
            for each in ("csv", "parquet", "xlsx")
        ),
        "sql 'from tokens' --output out/old.parquet",
        pytest.param("sql 'from tokens' --output out/old.csv", marks=thorough),
        pytest.param("sql 'from tokens' --output out/old.jsonl", marks=thorough),
        "add rows broken.jsonl --rejected out/old.jsonl",
    ],
)
def test_a_failed_output_leaves_the_earlier_file_whole(stocked, tmp_path, command):
    earlier = tmp_path / command.split()[-1]
    earlier.parent.mkdir()
    earlier.write_text("earlier")
    before = stocked.list().rows()
    ran = run(stocked, *shlex.split(command), through=cramped(earlier.parent, 8192), cwd=tmp_path)
    assert_refused(ran, "No space left")
    assert files(earlier.parent) == {earlier: b"earlier"}
    assert stocked.list().rows() == before


@pytest.mark.usefixtures("_mounts")
def test_a_read_only_warehouse_answers_and_refuses_writes(tea):
    tea.split("tea", shares="50/50")
    tea.train("model", "tea:train")
    before, locked = files(tea.path), read_only(tea.path)
    for query in ("ngrams tea --unit lemma", "perplexity model tea:test", "check"):
        ran = run(tea, *query.split(), through=locked)
        assert ran.returncode == 0, ran.stderr
        assert "tea" in ran.stdout
    for write in ("train other tea", "drop tea", "sql 'select 1' --save one", "measure tea --save"):
        assert_refused(run(tea, *shlex.split(write), through=locked), "Make it writable")
    assert_refused(run(tea, "index", "tea", through=locked), "is read-only")
    assert files(tea.path) == before


def test_a_manifest_that_cannot_be_written_takes_the_new_files_with_it(tea, monkeypatch):
    def full(*_):
        raise OSError(errno.ENOSPC, "No space left on device")

    # Reading the state stores the lemmas, so it comes first.
    before = state(tea), files(tea.path)
    monkeypatch.setattr("pathlib.Path.write_bytes", full)
    with pytest.raises(LmsqlError, match="No space left"):
        tea.train("model", "tea")
    assert (state(tea), files(tea.path)) == before


@pytest.mark.parametrize("format", ["table", "json"])
def test_a_closed_pipe_is_silent(stocked, format):
    process = start(stocked, "ngrams", "book", "-n", 2, "--top", 0, "--format", format)
    assert process.stdout.read(1)
    process.stdout.close()
    process.stdout = None
    assert finish(process).stderr == ""
