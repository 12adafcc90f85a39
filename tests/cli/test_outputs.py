"""An output never lands on an input, a stored source or the warehouse."""

import inspect
import os
import re
import shlex
import stat
import subprocess
import sys
from pathlib import Path

import polars as pl
import pytest
from typer_commands import typer_commands

import lmsql
from lmsql.web.tasks import as_file

posix_only = pytest.mark.skipif(os.name != "posix", reason="needs modes and links")
PROSE = "We like tea. They like soup.\n\nWe do not like cold tea.\n"
INPUTS = {
    "a.txt": PROSE,
    "b.txt": "They like cold soup. We like bread.\n",
    "words.txt": "we\nlike\n",
    "phrases.txt": "cold tea\n",
    "sheet.csv": "file,year\na.txt,1900\nb.txt,1901\n",
    "topics.csv": "category,word\ndrink,tea\n",
    "aliases.csv": "alias,name\nAl,Alice\n",
    "rows.csv": "id,text,gold,predicted\n1,We like tea.,1,1\n2,They like soup.,2,3\n",
    "best.csv": "id,text,score\n1,we like tea,-1\n1,tea like we,-2\n",
    "tags.csv": "gold,predicted\nB-PER,B-PER\nO,O\n",
    "query.sql": "select 1",
    "m.arpa": "\\data\\\nngram 1=3\n\n\\1-grams:\n-99 <s>\n-0.3 </s>\n-0.3 a\n\n\\end\\\n",
    "pipeline/meta.json": "{}",
    "folder/one.txt": PROSE,
}
LOADING = "--metadata sheet.csv --phrases phrases.txt"
STOPPING = f"--stopwords words.txt {LOADING}"
# Each command with every file that it can read. All of them take --output.
COMMANDS = {
    "add": f"new a.txt b.txt {LOADING}",
    "list": "",
    "show": "tea",
    "drop": "model",
    "check": "",
    "history": "",
    "split": "tea",
    "subset": "tea part --where \"text in (from 'words.txt') or 1 in (select id from 'rows.csv')\"",
    "export": "a.txt out.txt --like model",
    "import": "new m.arpa --phrases phrases.txt",
    "sql": "--file query.sql",
    "catalog": "out.duckdb",
    "ngrams": f"a.txt {STOPPING}",
    "concordance": f"a.txt tea {LOADING}",
    "read": f"a.txt {LOADING}",
    "collocates": f"a.txt tea {STOPPING}",
    "count": [f"a.txt tea {LOADING}", "a.txt --list words.txt"],
    "annotate": "tea --model pipeline",
    "sketch": f"a.txt tea --against b.txt {LOADING}",
    "entities": f"a.txt --aliases aliases.csv {LOADING}",
    "keywords": f"a.txt b.txt {STOPPING}",
    "compare": f"a.txt b.txt {STOPPING}",
    "trends": [f"a.txt --dictionary topics.csv {LOADING}", "a.txt --stopwords words.txt"],
    "measure": f"a.txt --dictionary topics.csv {LOADING}",
    "phrases": f"a.txt --against b.txt {STOPPING}",
    "topics": f"a.txt {STOPPING}",
    "similar": f"a.txt tea --against b.txt {LOADING}",
    "cluster": f"a.txt b.txt {STOPPING}",
    "train": f"new a.txt --dev b.txt --smoothing jelinek-mercer --vocabulary words.txt {LOADING}",
    "mix": f"new model other --dev a.txt {LOADING}",
    "prune": "new model --size 20",
    "index": "model",
    "prob": "model tea",
    "predict": "model",
    "generate": "model",
    "score": f"model a.txt {LOADING}",
    "filter": "model a.txt b.txt",
    "perplexity": f"model a.txt b.txt {LOADING}",
    "overlap": f"a.txt --against b.txt {LOADING}",
    "dedup": f"a.txt {LOADING}",
    "classify": f"a.txt --train b.txt --label year {LOADING}",
    "tune": f"new a.txt --dev b.txt --vocabulary words.txt {LOADING}",
    "curve": f"a.txt --dev b.txt --vocabulary words.txt {LOADING}",
    "rerank": "model best.csv",
    "metrics classification": "rows.csv",
    "metrics spans": "tags.csv",
    "metrics regression": "rows.csv",
    "metrics bleu": "words.txt b.txt",
    "metrics edit-distance": "words.txt b.txt",
}
# The other ways to write a file. The target is a link to the input, named as the writer needs.
WRITERS = [
    ("export a.txt {} --like model", "link.txt"),
    ("add new rows.csv --rejected {}", "link.csv"),
    ("filter model a.txt b.txt --rejected {}", "link.txt"),
    (f"compare a.txt b.txt {STOPPING} --output {{}}", "link.html"),
    ("compare a.txt b.txt --section trends --terms tea --output {}", "link.svg"),
    ("trends a.txt --dictionary topics.csv --output {}", "link.svg"),
    ("cluster a.txt b.txt rows.csv --output {}", "link.png"),
    ("curve a.txt --dev b.txt --output {}", "link.svg"),
    ("ngrams a.txt --show-sql --output {}", "link.sql"),
    ("ngrams folder --output {}", "link.csv"),
    ("ngrams 'fold*/*.txt' --output {}", "link.csv"),
    ("sql \"from 'rows.csv'\" --output {}", "link.csv"),
    ("sql \"copy (from 'rows.csv') to '{}'\"", "link.csv"),
    ("sql \"create view v as from 'rows.csv'; copy v to '{}'\"", "link.csv"),
    ("sql \"copy (from read_text('fold*/*')) to '{}'\"", "link.csv"),
]
# Each method of the library that writes a file, with its keywords that name one.
METHODS = {
    ("add", "rejected"): (".txt", lambda db, to: db.add("new", "a.txt", rejected=to)),
    ("export", "file"): (".txt", lambda db, to: db.export("a.txt", to, like="model")),
    ("filter", "output"): (".txt", lambda db, to: db.filter("model", "a.txt", output=to)),
    ("filter", "rejected"): (".txt", lambda db, to: db.filter("model", "a.txt", rejected=to)),
    ("sql", "output"): (".csv", lambda db, to: db.sql("from read_text('a.txt')", output=to)),
    ("report", "file"): (".html", lambda db, to: db.report(to, "a.txt", "b.txt")),
    ("trends", "chart"): (".svg", lambda db, to: db.trends("a.txt", "tea", chart=to)),
    ("cluster", "chart"): (".svg", lambda db, to: db.cluster("a.txt", "b.txt", chart=to)),
    ("topics", "chart"): (".svg", lambda db, to: db.topics("a.txt", chart=to)),
    ("compare", "chart"): (".html", lambda db, to: db.compare("a.txt", "b.txt", chart=to)),
    ("curve", "chart"): (".svg", lambda db, to: db.curve("a.txt", dev="b.txt", chart=to)),
    ("entities", "chart"): (".svg", lambda db, to: db.entities("a.txt", network=True, chart=to)),
    ("metrics_regression", "chart"): (
        ".svg",
        lambda db, to: db.metrics_regression("a.txt", input_format="csv", chart=to),
    ),
    ("sql", "query"): (".csv", lambda db, to: db.sql(f"copy (from read_text('a.txt')) to '{to}'")),
    ("catalog", "file"): (".duckdb", lambda db, to: db.catalog(to, replace=True)),
}
READS_ITS_FILE = {"import_", "sql"}


@pytest.fixture
def here(tea, tmp_path, monkeypatch):
    """A working folder with INPUTS, and a warehouse with `tea` and two models."""
    monkeypatch.chdir(tmp_path)
    for variable in ("HOME", "USERPROFILE"):
        monkeypatch.setenv(variable, str(tmp_path))
    for name, content in INPUTS.items():
        Path(name).parent.mkdir(exist_ok=True)
        Path(name).write_text(content)
    for name in ("model", "other"):
        tea.train(name, "tea", order=2)
    return tea


def lines_of(command):
    listed = COMMANDS[command]
    return [f"{command} {each}" for each in ([listed] if isinstance(listed, str) else listed)]


def assert_each_input_is_refused(cli, db, line, link):
    named = [name for name in INPUTS if re.search(rf"[ ']{name[:4]}[\w*/]*\b|\b{name}\b", line)]
    manifest = (db.path / "manifest.json").read_bytes()
    for name in (each for each in named if "/" in each or each in line):
        os.link(name, link)
        ran = cli(*shlex.split(line.format(link)))
        assert (ran.code, "is an input of this command" in ran.err) == (2, True), (name, ran.err)
        assert Path(name).read_text() == Path(link).read_text() == INPUTS[name]
        Path(link).unlink()
    assert (db.path / "manifest.json").read_bytes() == manifest


def test_every_command_and_each_of_its_files_is_listed():
    found = typer_commands()
    del found["serve"]  # It refuses --output.
    assert set(found) == set(COMMANDS)
    for name, command in found.items():
        tried = " ".join([*lines_of(name), *(line for line, _ in WRITERS if line.startswith(name))])
        options = {e.opts[0] for e in command.params if re.search("FILE|DIR", e.metavar or "")}
        flags = {each for each in options if each.startswith("--")} - {"--output", "--warehouse"}
        assert flags <= set(tried.split()), name


def test_every_method_that_writes_is_listed():
    found = {
        (name, keyword)
        for name, method in inspect.getmembers(lmsql.Warehouse, inspect.isfunction)
        for keyword in inspect.signature(method).parameters
        if keyword in ("file", "output", "rejected", "chart") and name[0] != "_"
    }
    assert {each for each in found if each[0] not in READS_ITS_FILE} <= set(METHODS)


def test_every_module_that_writes_an_output_is_listed():
    """A new one reserves its file with `session.output`, and joins WRITERS or METHODS."""
    root = Path(lmsql.__file__).parent
    writing = re.compile(r"\b(output_file|output_draft|replacing)\(")
    found = {
        path.relative_to(root).as_posix()
        for path in root.rglob("*.py")
        if path.parent.name not in ("core", "storage") and writing.search(path.read_text("utf-8"))
    }
    assert found == {
        *("catalog/on_demand.py", "catalog/file.py", "commands/export.py"),
        *("output/destination.py", "output/charts/figure.py", "output/page/writing.py"),
        *("readers/tables/writing.py", "cli/printing.py", "commands/queries.py"),
        "readers/formats/exported_tokens.py",  # It writes only inside the warehouse.
    }


@pytest.mark.parametrize("command", COMMANDS)
def test_no_command_writes_on_what_it_reads_or_on_a_source(cli, here, command):
    if command == "annotate":
        pytest.importorskip("spacy")
    for line in lines_of(command):
        link = "link.txt" if command == "filter" else "link.csv"
        assert_each_input_is_refused(cli, here, f"{line} --output {{}}", link)
    for target, why in (("text-1.txt", "source of 'tea'"), ("warehouse/x.csv", "inside the ware")):
        assert why in cli(*shlex.split(line), "--output", target).err


def test_the_refusal_comes_before_any_text_is_read(cli, here):
    Path("a.txt").write_bytes(b"\0" * 100)
    assert "is an input" in cli("keywords", "a.txt", "rows.csv", "--output", "rows.csv").err


@pytest.mark.parametrize(("line", "link"), WRITERS)
def test_no_other_writer_does(cli, here, line, link):
    assert_each_input_is_refused(cli, here, line, link)


@pytest.mark.parametrize("method", METHODS, ids="-".join)
def test_no_method_does(here, method):
    suffix, write = METHODS[method]
    causes = {"text-1.txt": "source of 'tea'", "warehouse/manifest.json": "inside the warehouse"}
    if method[0] != "catalog":
        causes["a.txt"] = "an input"
    for name, cause in causes.items():
        before = Path(name).read_bytes()
        os.link(name, link := Path(f"link{suffix}"))
        with pytest.raises(lmsql.UsageError, match=cause):
            write(here, link)
        assert link.read_bytes() == before
        link.unlink()


@posix_only
@pytest.mark.parametrize(
    "spelling", ["rows.csv", "folder/../rows.csv", "~/rows.csv", "soft.csv", "up/rows.csv"]
)
def test_the_spelling_does_not_matter(cli, here, spelling):
    Path("soft.csv").symlink_to("rows.csv")
    Path("up").symlink_to(".")
    assert "is an input" in cli("ngrams", "rows.csv", "--output", spelling).err
    assert "is an input" in cli("ngrams", spelling.lstrip("~/"), "--output", "rows.csv").err
    here.add("rows", "rows.csv")
    assert "source of 'rows'" in cli("export", "rows", spelling, "--original").err
    assert Path("rows.csv").read_text() == INPUTS["rows.csv"]


@pytest.mark.parametrize(
    "target",
    [
        *("'rows.csv'", '"rows.csv"', "rows.csv", "$$rows.csv$$", "e'rows.csv'", "$file"),
        *("('rows' || '.csv') (header)", "/* to */ '~/rows.csv' with (header)"),
    ],
)
def test_copy_is_guarded_however_it_names_its_file(here, target):
    here.add("rows", "rows.csv")
    for start in ("copy", "explain analyze copy"):
        with pytest.raises(lmsql.UsageError, match="source of 'rows'"):
            here.sql(f"{start} (select 'é' as \"to\") to {target}", {"file": "rows.csv"})
    assert Path("rows.csv").read_text() == INPUTS["rows.csv"]


@pytest.mark.parametrize(
    "statement",
    ["copy (select 1 a, 2 b) to '{}' (partition_by a, overwrite)", "export database '{}'"],
)
def test_sql_empties_no_folder_of_sources(here, statement):
    here.add("many", "folder")
    for folder, cause in (("folder", "source of 'many'"), (".", "holds"), ("warehouse", "inside")):
        with pytest.raises(lmsql.UsageError, match=cause):
            here.sql(statement.format(folder))
    for _ in range(2):
        here.sql(statement.format("fresh"))
    assert Path("folder/one.txt").exists()
    assert any(Path("fresh").iterdir())


def test_a_script_may_read_what_it_wrote_and_may_not_replace_itself(cli, here):
    for number in (1, 2):
        script = f"copy (select {number} a) to 'o.csv.gz'; explain copy (select 0) to 'o.csv.gz'"
        assert here.sql(f"{script}; from 'o.csv.gz'").item() == number
    Path("query.sql").write_text("copy (select 1) to 'query.sql'")
    assert "is an input" in cli("sql", "--file", "query.sql").err


def test_the_sheets_and_lists_that_made_something_are_its_sources(cli, here):
    lists = {"sheet.csv": "file,year\na.txt,1818\n", "later.csv": "file,year\none.txt,1831\n"}
    lists |= dict.fromkeys(["fixed.csv", "joined.csv", "known.csv"], "word\nwe like\ntea\n")
    for name, content in lists.items():
        Path(name).write_text(content)
    here.add("book", "a.txt", metadata="sheet.csv", phrases="fixed.csv")
    here.add("book", "folder/one.txt", metadata="later.csv", append=True)
    here.train("small", "a.txt", phrases="joined.csv", vocabulary="known.csv", smoothing="mle")
    for name, owner in zip(lists, ["book"] * 3 + ["small"] * 2, strict=True):
        assert f"source of '{owner}'" in cli("ngrams", "tea", "--output", name).err
        assert Path(name).read_text() == lists[name]
    for _ in range(2):
        assert cli("ngrams", "tea", "--output", "folder/sheet.csv").code == 0


def test_a_source_is_known_from_another_folder_and_after_a_move(cli, here, monkeypatch):
    here.add("book", "a.txt")
    monkeypatch.chdir("folder")
    assert "source of 'book'" in cli("export", "book", "../a.txt").err
    Path("../a.txt").rename("moved.txt")
    assert "source of 'book'" in cli("export", "book", "moved.txt").err
    assert cli("export", "book", "one-more.txt").code == 0


@posix_only
@pytest.mark.parametrize(
    ("line", "name"),
    [
        ("ngrams tea --output {}", "old.csv"),
        ("export tea {}", "old.txt"),
        ("filter model a.txt --output {}", "old.txt"),
        ("trends tea tea --output {}", "old.svg"),
        ("catalog {} --replace", "old.duckdb"),
        ("sql \"copy (select 1) to '{}'\"", "old.csv"),
    ],
)
def test_replacing_another_file_is_said_and_keeps_its_mode(cli, here, line, name):
    assert "Replaced" not in cli(*shlex.split(line.format(name))).err
    Path(name).write_text("old")
    Path(name).chmod(0o600)
    ran = cli(*shlex.split(line.format(name)))
    assert (ran.code, f"Replaced {name}." in ran.err) == (0, True)
    assert Path(name).read_bytes() != b"old"
    assert stat.S_IMODE(Path(name).stat().st_mode) == 0o600


@posix_only
def test_a_killed_filter_leaves_nothing_once_it_is_run_again(cli, here):
    Path("out").mkdir()
    arguments = ["filter", "model", "a.txt", "--output", "out/kept.jsonl"]
    dying = (
        "import os, sys, lmsql.core.files as files, lmsql.cli.main as main\n"
        "files.sync_file = lambda path: os.kill(os.getpid(), 9)\n"
        "main.exit_code(sys.argv[1:])"
    )
    here.index("model")
    killed = subprocess.run([sys.executable, "-c", dying, *arguments], check=False)
    assert killed.returncode == -9
    assert any(Path("out").iterdir())
    assert not list(Path("out").rglob("*.jsonl"))
    assert cli(*arguments).code == 0
    assert [each.name for each in Path("out").iterdir()] == ["kept.jsonl"]


def test_a_csv_file_is_the_workbenchs_download_and_standard_output_is_raw(cli, here):
    query = """from (values ('=1+1', -2), ('@a', 3), ('-', 4), ('tea', 5)) t("+x", n)"""
    ran = cli("sql", query, "--output", "out.csv")
    assert Path("out.csv").read_bytes() == as_file(here.sql(query), "csv")
    assert Path("out.csv").read_text() == "'+x,n\n'=1+1,-2\n'@a,3\n-,4\ntea,5\n"
    assert "3 cells" in ran.err
    assert cli("sql", query, "--format", "csv").out == "+x,n\n=1+1,-2\n@a,3\n-,4\ntea,5\n"
    assert cli("sql", "select -1", "--output", "plain.csv").err.count("apostrophe") == 1
    assert "apostrophe" not in cli("sql", "select -1 n", "--output", "plain.csv").err


def test_records_stay_raw(cli, here):
    Path("cells.csv").write_text("text,note\nwe like tea,=1+1\n")
    here.add("cells", "cells.csv")
    cli("filter", "model", "cells.csv", "--output", "kept.csv")
    cli("export", "cells", "original.csv", "--original")
    assert [pl.read_csv(each)["note"].item() for each in ("kept.csv", "original.csv")] == [
        "=1+1"
    ] * 2
