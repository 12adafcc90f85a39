"""lmsql as a process of its own, and what a warehouse answers."""

import os
import subprocess
import sys

import held_files
import pytest

# The long form of the tests that sample: every kill, and many more fuzzed inputs.
THOROUGH = bool(os.environ.get("LMSQL_THOROUGH"))
_IN_THE_FOREGROUND = "import signal, sys; signal.signal(signal.SIGINT, signal.default_int_handler)"
_MAIN = "from lmsql.__main__ import main; main()"


def start(db, *arguments, prelude="", through=(), env=None, **options):
    """`prelude` is Python to run first, and `through` a command that runs the rest of its line."""
    script = "\n".join([_IN_THE_FOREGROUND, held_files.prelude(), prelude, _MAIN])
    streams = {"stdout": subprocess.PIPE, "stderr": subprocess.PIPE, "stdin": subprocess.DEVNULL}
    # On Windows the tests themselves need UTF-8 mode, which users do not have.
    environment = {k: v for k, v in (env or os.environ).items() if k != "PYTHONUTF8"}
    return subprocess.Popen(
        [*through, sys.executable, "-c", script, *map(str, arguments)],
        env={**environment, "LMSQL_WAREHOUSE": str(db.path)},
        encoding="utf-8",
        **{**streams, **options},
    )


def finish(process, stdin=None):
    try:
        out, err = process.communicate(stdin, timeout=120)
    finally:
        process.kill()
    return subprocess.CompletedProcess(process.args, process.returncode, out, err)


def run(db, *arguments, **options):
    return finish(start(db, *arguments, **options))


def assert_refused(ran, remedy):
    assert (ran.returncode, ran.stdout) == (1, ""), ran.stderr
    assert ran.stderr.partition("Error: ")[2].count("\n") in (1, 2), ran.stderr
    assert "Traceback" not in ran.stderr
    assert "unexpectedly" not in ran.stderr
    assert remedy in ran.stderr


def state(db):
    """Each name, with an answer that reads its files."""
    answers = {}
    for name, kind in db.list().select("name", "kind").iter_rows():
        if kind in ("table", "view"):
            rows = db.sql(f"from {name} order by all")
        else:
            rows = db.predict(name, after="we") if kind == "model" else db.ngrams(name, 2)
        answers[name] = rows.select(rows.columns[:2]).rows()
    answers["indexes"] = db.check().filter(kind="index")["name", "status"].rows()
    answers["layers"] = db.sql("select count(pos) from tokens").item()
    answers["history"] = db.history()["command"].to_list()
    return answers


def files(folder):
    return {path: path.is_file() and path.read_bytes() for path in folder.rglob("*")}


def seeds(count, quick):
    """`make test` takes the first few, and `make test-slow` the rest."""
    return [*range(quick), *(pytest.param(k, marks=pytest.mark.slow) for k in range(quick, count))]
