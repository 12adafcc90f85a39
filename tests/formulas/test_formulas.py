"""Single files of sql/ on a few rows, against results that were worked out by hand.

These are the steps whose slips a command's result would hide: bounds, estimates and tie-breaks.
Each table of a TOML file here names a file of sql/, its arguments, and what it `gives`, or with
`where` some of that. Rows are written "word count | tea 2 | 'cold soup' null". A string
that starts with = is SQL. A case may set the scene with SQL `before`, and if its file is a
statement, `then` asks what that did. Words after a file's name tell its cases apart. The ids 0, 1
and 2 are <BOS>, <EOS> and <UNK>.
"""

import json
import shlex
import tomllib
from pathlib import Path

import duckdb
import pytest

from lmsql.core.choices import Unit
from lmsql.engine.relations import Sql
from lmsql.engine.render import literal, render

CASES = {
    f"{path.stem.replace('-', '/')}/{name}": case
    for path in sorted(Path(__file__).parent.glob("*.toml"))
    for name, case in tomllib.loads(path.read_text(encoding="utf-8")).items()
}


def cell(text):
    try:
        return json.loads(text)
    except ValueError:
        return text


def table(text):
    columns, *rows = filter(None, map(shlex.split, text.split(" | ")))
    return columns, [[cell(each) for each in row] for row in rows]


def in_sql(value):
    return f"[{', '.join(map(in_sql, value))}]" if isinstance(value, list) else literal(value)


def argument(value):
    if isinstance(value, list):
        return [argument(each) for each in value]
    if isinstance(value, dict):
        return {key: argument(each) for key, each in value.items()}
    if isinstance(value, str) and value.startswith("="):
        return Sql(value[1:])
    if isinstance(value, str) and " | " in value:
        columns, rows = table(value)
        listed = ", ".join(f"({', '.join(map(in_sql, row))})" for row in rows)
        return Sql(f"(from (values {listed}) as given ({', '.join(columns)}))")
    return value


@pytest.fixture(scope="module")
def database():
    with duckdb.connect(config={"threads": 1}) as connection:
        yield connection


@pytest.mark.parametrize("name", CASES)
def test_a_file_gives_what_was_worked_out(database, name, tmp_path, monkeypatch):
    case = dict(CASES[name])
    columns, expected = table(case.pop("gives"))
    if "unit" in case:
        case["unit"] = Unit(case["unit"])
    query = render(name.split()[0], **argument(case))
    if "before" in case:
        monkeypatch.chdir(tmp_path)
        database.execute(case["before"])
    if "then" in case:
        database.execute(query)
        query = case["then"]
    picked = f"from ({query}\n) where {case['where']}" if "where" in case else query
    found = database.execute(picked).fetchall()
    names = [column[0] for column in database.description]
    assert set(columns) <= set(names)
    found = [[row[names.index(column)] for column in columns] for row in found]
    if "\norder by" not in query:
        found, expected = sorted(found, key=str), sorted(expected, key=str)
    assert found == [
        [pytest.approx(each, rel=1e-6) if isinstance(each, float) else each for each in row]
        for row in expected
    ]
