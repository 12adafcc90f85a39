"""A command's method, flags, help and example all come from its one declaration."""

import ast
import inspect
import io
import pickle
import pydoc
import shlex
import shutil
import subprocess
import sys
from pathlib import Path

import numpy as np
import pytest

import lmsql
from lmsql.cli.flags import example
from lmsql.cli.main import ENTRIES
from lmsql.commands import COMMANDS
from lmsql.core.errors import OF_CONNECT, flag
from lmsql.core.parameters import Argument, Keyword
from lmsql.warehouse import CONNECT

ROOT = Path(__file__).parents[2]
BOTH_FRONTS = [each for each in COMMANDS if each.job]
FILES = {
    "crawl.jsonl": '{"text": "I beheld the old man at the door of the cottage."}\n' * 2,
    "nbest.csv": "id,hypothesis,score,reference\n1,the old man,-1,the old man\n1,man the,-1,\n",
    "results.csv": "author,guess\nmadison,madison\njay,madison\n",
    "tags.conll": "Ann B-PER B-PER\nran O O\n",
    "reference.txt": "the old man sat down\n",
    "translation.txt": "the old man sat up\n",
}


def named(entry):
    return entry.name


def in_a_line(text):
    return " ".join(text.split())


@pytest.mark.parametrize("entry", BOTH_FRONTS, ids=named)
def test_both_fronts_have_the_same_help(cli, db, entry):
    declared, method = entry.load(), getattr(db, entry.method)
    printed = in_a_line(cli(*entry.name.split(), "--help").out)
    documented = in_a_line(pydoc.render_doc(method, renderer=pydoc.plaintext))
    assert entry.summary == declared.description.splitlines()[0]
    assert entry.summary in printed
    assert f"Example: lmsql {entry.name}" in printed
    assert f">>> db.{entry.method}(" in documented
    assert list(inspect.signature(method).parameters) == list(declared.parameters)
    for name, each in declared.parameters.items():
        opening = each.declared.help.partition("`")[0].strip()
        is_shown = name not in declared.file_options
        assert (opening in documented) == is_shown
        if not isinstance(each.declared, Keyword):
            assert (opening in printed) == is_shown
        if is_shown and not isinstance(each.declared, Keyword | Argument):
            assert f"{flag(name)} " in printed


def test_the_options_for_reading_files_are_described_once(cli):
    having = [
        each.name for each in ENTRIES if "--header-row" in cli(*each.name.split(), "--help").out
    ]
    assert having == ["add"]
    assert "lmsql add --help" in cli("ngrams", "--help").out


def test_type_checkers_see_every_method():
    source = ast.parse(Path(inspect.getfile(lmsql.Warehouse)).read_text(encoding="utf-8"))
    [warehouse] = [each for each in source.body if getattr(each, "name", "") == "Warehouse"]
    assert {ast.unparse(each) for each in warehouse.body[-1].body} == {
        f"{each.method} = {each.module.removeprefix('commands.')}.{each.function}"
        for each in COMMANDS
    }


@pytest.mark.slow
def test_mypy_checks_a_caller(tmp_path):
    (caller := tmp_path / "caller.py").write_text(
        "import lmsql\n"
        "db = lmsql.connect()\n"
        "db.ngrams('book', 2, top=5, language='fr').height\n"
        "db.ngrams('book', top='5')\n"
        "db.train('model', 'book', langauge='fr')\n"
    )
    ran = subprocess.run(
        [sys.executable, "-m", "mypy", caller], cwd=ROOT, capture_output=True, text=True
    )
    errors = [line.split(":")[1] for line in ran.stdout.splitlines() if ": error:" in line]
    assert errors == ["4", "5"]


@pytest.mark.parametrize(
    ("line", "call", "as_flag", "as_keyword"),
    [
        ("add tea x.txt", lambda db: db.add("tea", "x.txt"), "--replace", "replace=True"),
        (
            "train m tea --vocabulary=",
            lambda db: db.train("m", "tea", vocabulary=""),
            "--vocabulary takes a path",
            "`vocabulary` takes a path",
        ),
        (
            "split tea --engine duckdb --spark-master local",
            lambda db: lmsql.connect(db.path, engine="duckdb", spark_master="local"),
            "--spark-master goes with --engine spark",
            'connect\'s `spark_master` goes with connect(engine="spark")',
        ),
        ("ngrams tea --top -1", lambda db: db.ngrams("tea", top=-1), "--top must", "`top` must"),
        (
            "train m tea --smoothing mle --lambda 1",
            lambda db: db.train("m", "tea", smoothing="mle", lambda_=1),
            "takes no --lambda.",
            "takes no `lambda_`.",
        ),
        (
            "cluster tea --counts",
            lambda db: db.cluster("tea", counts=True),
            "--counts goes with --section matrix",
            'counts=True goes with section="matrix"',
        ),
    ],
)
def test_each_front_spells_the_parameter_of_an_error(cli, tea, line, call, as_flag, as_keyword):
    assert as_flag in cli(*line.split()).err
    with pytest.raises(lmsql.LmsqlError) as raised:
        call(tea)
    assert as_keyword in str(raised.value)
    copy = pickle.loads(pickle.dumps(raised.value))
    assert (str(copy), copy.message) == (str(raised.value), raised.value.message)


def test_each_front_spells_the_parameter_of_a_notice(cli, tea, caplog):
    tea.ngrams("tea", top=1)
    assert "top=0 shows them all" in caplog.text
    assert "--top 0 shows them all" in cli("ngrams", "tea", "--top", "1").err


def test_what_a_user_typed_is_not_taken_for_a_parameter(tea):
    with pytest.raises(lmsql.LmsqlError, match="--replace"):
        tea.ngrams("--replace")


@pytest.mark.parametrize(
    ("line", "message"),
    [
        ("ngrams tea --top many", "--top takes a whole number, not 'many'."),
        ("ngrams tea --unit lema", "Did you mean 'lemma'?"),
        ("collocates tea we --window 51", "--window must be from 1 to 50, not 51."),
        ("drop tea --warehouse=", "--warehouse takes a path, and this one is empty."),
        ("sql --file=", "--file takes a path"),
        ("ngrams", "Missing argument 'TEXT'."),
        ("overlap tea", "Missing option '--against'."),
    ],
)
def test_a_wrong_value_is_wrong_usage(cli, tea, line, message):
    ran = cli(*line.split())
    assert (ran.code, message in ran.err) == (2, True), ran.err


def test_a_keyword_of_connect_is_sent_there(tea):
    assert set(OF_CONNECT) == set(CONNECT.parameters)
    with pytest.raises(lmsql.UsageError, match=r"Give `threads` to lmsql\.connect"):
        tea.ngrams("tea", threads=1)


def test_a_whole_number_may_end_in_point_zero(cli, tea):
    assert len(cli("ngrams", "tea", "--top", "2.0", "--format", "csv").out.splitlines()) == 3


def test_outputs_that_clash_are_named_as_they_were_given(cli, tea, tmp_path):
    path = tmp_path / "x.txt"
    ran = cli("sql", f"copy (select 1) to '{path}'", "--output", path)
    assert "--output and the query name the same file." in ran.err
    assert "--output and FILE name" in cli("export", "tea", path, "--output", path).err


def test_the_library_takes_no_query_from_standard_input(tea, monkeypatch):
    monkeypatch.setattr(sys, "stdin", io.TextIOWrapper(io.BytesIO(b"select 1")))
    with pytest.raises(lmsql.LmsqlError, match="syntax error"):
        tea.sql("-")
    with pytest.raises(lmsql.UsageError, match="Give a query"):
        tea.sql()


@pytest.mark.parametrize("entry", COMMANDS, ids=named)
def test_a_method_can_be_sent_to_another_process(db, entry):
    for method in (getattr(db, entry.method), getattr(lmsql.Warehouse, entry.method)):
        assert pickle.loads(pickle.dumps(method)).__name__ == entry.method


def test_numpy_numbers_are_taken_as_numbers(tea):
    assert tea.ngrams("tea", np.int64(2), top=np.int64(3)).equals(tea.ngrams("tea", 2, top=3))
    tea.train("m", "tea", order=np.int64(1), smoothing="add-lambda", lambda_=np.float64(0.5))
    tea.train("plain", "tea", order=1, smoothing="add-lambda", lambda_=0.5)
    assert tea.predict("m").equals(tea.predict("plain"))


@pytest.fixture(scope="module")
def prepared(data, tmp_path_factory):
    """A folder with every file and stored name that an example has."""
    folder = tmp_path_factory.mktemp("examples")
    for path in [*(data / "books").iterdir(), data / "penguins.csv"]:
        shutil.copy(path, folder)
    for name, content in FILES.items():
        (folder / name).write_text(content)
    db = lmsql.connect(folder / "warehouse")
    for name in ("frankenstein", "monte-cristo"):
        db.add(name, folder / f"{name}.txt")
    db.add("crawl", folder / "crawl.jsonl")
    db.add("papers", data / "federalist.csv")
    db.subset("papers", "known", where="author in ('madison', 'hamilton')")
    db.subset("papers", "disputed", where="author = 'disputed'")
    db.split("frankenstein")
    db.train("kn3", "frankenstein:train")
    db.export("kn3", folder / "model.arpa.gz")
    return folder


@pytest.fixture(scope="module")
def annotated(prepared, pipeline, tmp_path_factory):
    folder = shutil.copytree(prepared, tmp_path_factory.mktemp("annotated") / "copy")
    if Path(pipeline).is_dir():
        (folder / "en_core_web_sm").symlink_to(Path(pipeline).resolve())
    lmsql.connect(folder / "warehouse").annotate("frankenstein", model=pipeline)
    return folder


@pytest.mark.slow
@pytest.mark.xdist_group("examples")
@pytest.mark.parametrize("entry", COMMANDS, ids=named)
def test_the_example_runs_on_both_fronts(entry, cli, tmp_path, monkeypatch, request):
    needs_tags = entry.name in ("annotate", "sketch", "entities")
    folder = request.getfixturevalue("annotated" if needs_tags else "prepared")
    monkeypatch.chdir(shutil.copytree(folder, tmp_path / "python", symlinks=True))
    assert eval(entry.load().example, {"db": lmsql.connect()}) is not None
    if entry.job:
        monkeypatch.chdir(shutil.copytree(folder, tmp_path / "shell", symlinks=True))
        ran = cli(*shlex.split(example(entry))[1:], "--warehouse", "warehouse")
        assert ran.code == 0, ran.err


def test_help_on_the_package_shows_how_to_connect():
    assert "connect" in dir(lmsql)
    documented = in_a_line(pydoc.render_doc(lmsql.connect, renderer=pydoc.plaintext))
    assert "connect(warehouse=None, *, memory_limit=None," in documented
    assert "memory_limit Spill to disk past this." in documented
