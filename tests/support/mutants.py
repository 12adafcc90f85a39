"""Breaks a formula in each file of sql/, and runs the tests that use that file until one fails.

`make mutants` runs it, for all files or for some, as in `models/smoothing/katz.sql`. It is the
pytest plug-in that puts a broken file in place, and notes which files each test uses.
"""

import json
import os
import random
import re
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import jinja2
import pytest

ROOT = Path(__file__).parents[2]
USES = ROOT / "build" / "mutants" / "uses.jsonl"
# These run in other processes, which a broken file would not reach, or hold only names.
LEFT_OUT = ["engine/spark", "storage", "promises", "test_limits.py", "test_fuzzing.py"]
ONLY_ON_SPARK = "tests/engine/spark/test_loading.py"
# The first of these that applies is the break. Each leaves the query valid.
BREAKS = [
    (r"(?<=[\w)}]) / (?=[\w({])", " * "),
    (r"(?<=[\w)}]) - (?=[\w({])", " + "),
    (r"(?<=[\w)}]) \+ (?!0\b)(?=[\w({])", " - "),
    (r"(?<!select)(?<=[\w)}]) \* (?=[\w({])(?!from|exclude|replace)", " + "),
    (r"\bsum\(", "2 * sum("),
    (r"\bcount\(\*\)", "2 * count(*)"),
    (r" <> ", " = "),
    (r" <=? ", " > "),
    (r" >=? ", " < "),
    (r"\bis not null", "is null"),
    (r" in \(", " not in ("),
    (r" between ", " not between "),
    (r" = ", " <> "),
    (r"\bmin\(", "max("),
]
# Where the first break would change no result, as doubling every weight does.
CHOSEN = {
    "engine/no_rows.sql": ("select *", "select 1 as other"),
    "analysis/comparison/usual_history.sql": ("round(sum(rate)", "round(-sum(rate)"),
    "corpus/joined_lines.sql": ("where contains", "where not contains"),
    "models/evaluation/deviations.sql": ("(nats - predictions", "(nats + predictions"),
    "models/mixture/blocks.sql": ("min(coalesce(lead_in, 0))", "max(coalesce(lead_in, 0))"),
    "models/mixture/lexicon.sql": ("- 1 +", "- 2 +"),
    "analysis/copies/by_document.sql": ("sum(shared_words)", "-sum(shared_words)"),
    "analysis/copies/sources.sql": ("count(*)", "-count(*)"),
    "models/tuning/copied_sentences.sql": ("count(*) as sentences", "1000 * count(*) as sentences"),
}
_NOT_SQL = re.compile(r"--.*|\{\{.*?\}\}|\{%.*?%\}|'[^'\n]*'")
_used: set[str] = set()


def broken(name, text):
    """The file with one break, and what that is. One with no formula loses its rows."""
    if name in CHOSEN:
        assert CHOSEN[name][0] in text
        return text.replace(*CHOSEN[name], 1), CHOSEN[name][1]
    masked = _NOT_SQL.sub(lambda found: "x" * len(found[0]), text)
    for pattern, replacement in BREAKS:
        if found := re.search(pattern, masked):
            changed = text[: found.start()] + replacement + text[found.end() :]
            return changed, changed.splitlines()[text.count("\n", 0, found.start())].strip()
    return f"select * from (\n{text}\n) where false", "no rows"


def pytest_configure():
    from lmsql.engine import render

    read, load = render.read_sql_file, jinja2.Environment.get_template
    target = os.environ.get("LMSQL_MUTANT")
    render.read_sql_file = lambda name: (
        broken(name, read(name))[0] if name == target else read(name)
    )
    jinja2.Environment.get_template = lambda self, name, *rest: (
        _used.add(name) or load(self, name, *rest)
    )


@pytest.hookimpl(wrapper=True)
def pytest_runtest_makereport(item, call):
    """A fixture's files count for the test that first needs it."""
    if call.when == "call" and not os.environ.get("LMSQL_MUTANT"):
        is_slow = bool({"books", "novel", "data"} & set(item.fixturenames))
        with USES.open("a") as uses:
            print(json.dumps([call.duration + 3 * is_slow, item.nodeid, sorted(_used)]), file=uses)
        _used.clear()
    return (yield)


def run_pytest(*arguments, **variables):
    path = os.pathsep.join(filter(None, [str(Path(__file__).parent), os.environ.get("PYTHONPATH")]))
    return subprocess.run(
        [
            sys.executable,
            "-m",
            "pytest",
            "-q",
            "-p",
            "mutants",
            "-p",
            "no:hypothesispytest",
            "--tb=no",
            *arguments,
        ],
        cwd=ROOT,
        env={**os.environ, "PYTHONPATH": path, **variables},
        capture_output=True,
        text=True,
    )


def verdict(name, uses):
    """The quickest tests go first, then the rest shuffled, since neighbours are alike."""
    tests = [test for _, test, names in uses if name in names] or [ONLY_ON_SPARK]
    rest = random.Random(0).sample(tests[4:], len(tests[4:]))
    _, change = broken(name, (ROOT / "sql" / name).read_text())
    # A shared fixture's files are noted only for the first test of a file.
    neighbours = {test.partition("::")[0] for test in tests} if len(tests) < 5 else ()
    for some in filter(None, (tests[:4], rest[:20], rest[20:], neighbours)):
        ran = run_pytest(
            "--exitfirst",
            "-p",
            "no:xdist",
            "-o",
            "addopts=--import-mode=importlib",
            *some,
            LMSQL_MUTANT=name,
        )
        if ran.returncode == pytest.ExitCode.TESTS_FAILED:
            return f"noticed   {name}: {change}"
        assert ran.returncode == 0, ran.stdout + ran.stderr
    return f"SURVIVED  {name}: {change} ({len(tests)} tests)"


def main(names):
    """Given names, it relies on the last full run for which tests use them."""
    if not names or not USES.exists():
        USES.parent.mkdir(parents=True, exist_ok=True)
        USES.write_text("")
        ran = run_pytest("-n", "2", *(f"--ignore=tests/{each}" for each in LEFT_OUT))
        assert ran.returncode == 0, f"The tests must pass first.\n{ran.stdout}"
    uses = sorted(map(json.loads, USES.read_text().splitlines()))
    folder = ROOT / "sql"
    names = names or sorted(path.relative_to(folder).as_posix() for path in folder.rglob("*.sql"))
    survivors = 0
    with ThreadPoolExecutor(2) as pool:
        for line in pool.map(lambda name: verdict(name, uses), names):
            print(line, flush=True)
            survivors += line.startswith("SURVIVED")
    sys.exit(f"{survivors} of {len(names)} breaks went unnoticed." if survivors else 0)


if __name__ == "__main__":
    main(sys.argv[1:])
