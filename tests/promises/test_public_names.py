"""Every released name is in public_names.txt, and stays. LMSQL_RECORD=1 adds the new ones."""

import inspect
import os
import shutil
from pathlib import Path

import pytest
import typer

import lmsql
from lmsql.catalog.macros import MACROS
from lmsql.catalog.views import views
from lmsql.cli.flags import typer_command
from lmsql.cli.main import ENTRIES, app
from lmsql.cli.printing import PRINTING
from lmsql.warehouse import CONNECT

RECORD = Path(__file__).with_name("public_names.txt")
EXAMPLES = Path(__file__).parents[2] / "examples"
FILES = {
    "rows.csv": "gold,predicted,x,id,hypothesis,reference\n"
    + "".join(f"{k % 3},{k % 2},{k},{k // 2},the sea {k},the sea 1\n" for k in range(12)),
    "tags.conll": "Ann B-PER B-PER\nran O O\n",
}
# A call for each shape of result, in an order that works.
CALLS = """
add a lighthouse.txt
add b kitchen.txt
add rows rows.csv --text-column hypothesis
split a
subset b all --where true
train m a:train
train lambda a --smoothing add-lambda
train katz a --smoothing katz
train absolute a --smoothing absolute
train turing a --smoothing good-turing
train mercer a:train --smoothing jelinek-mercer --dev a:dev
export m m.arpa
import arpa m.arpa
mix mixed m katz --weights 0.5,0.5
list
show a
show a:train
show m
check
catalog catalog.duckdb
ngrams a
concordance a the
collocates a the
keywords a b
compare a b
prob m the
prob m the --explain
prob mixed the --explain
predict m
generate m
score m b --by sentence --against katz
score m b --by document --against katz
score m b --by token
score m b --by type
perplexity m katz b --interval --accuracy
tune tuned a:train --dev a:dev --order 1 --smoothing absolute
curve a:train --dev a:dev --values 1,2
overlap a --against b
overlap a --against a --by document
overlap a --against a --by sentence
classify b --train rows --label gold
rerank m rows.csv
rerank m rows.csv --summary
metrics classification rows.csv
metrics classification rows.csv --confusion
metrics spans tags.conll
metrics regression rows.csv --predictor x
metrics regression rows.csv --predictor x --points
metrics bleu tea.txt tea.txt
metrics edit-distance tea.txt tea.txt
metrics edit-distance tea.txt tea.txt --per-line
metrics edit-distance tea.txt tea.txt --alignment
drop b
"""


def of_the_program():
    root = typer.main.get_command(app)
    yield from ("command lmsql", "command lmsql metrics")
    yield from (f"option lmsql {each.opts[0]}" for each in root.params)
    for entry in ENTRIES:
        yield f"command lmsql {entry.name}"
        declared = entry.load().parameters | CONNECT.parameters | PRINTING
        for place, parameter in enumerate(typer_command(entry).params, 1):
            name = parameter.opts[0] if parameter.opts[0].startswith("-") else f"argument-{place}"
            yield f"option lmsql {entry.name} {name}"
            choices = declared[parameter.name].declared.choices
            yield from (f"choice lmsql {entry.name} {name} {each}" for each in choices)


def of_the_library():
    yield from (f"name lmsql.{name}" for name in lmsql.__all__)
    methods = inspect.getmembers(lmsql.Warehouse, inspect.isfunction)
    for name, function in [("connect", lmsql.connect), *methods]:
        if name.startswith("_"):
            continue
        yield f"function {name}"
        given = inspect.signature(function).parameters.values()
        for place, each in enumerate(each for each in given if each.name != "self"):
            if each.kind is each.VAR_POSITIONAL:
                yield f"parameter {name} {place + 1} and on"
                continue
            yield f"parameter {name} {each.name}="
            if each.kind is not each.KEYWORD_ONLY:
                yield f"parameter {name} {place + 1} is {each.name}"
            if each.default not in (each.empty, None):
                default = str(each.default) if isinstance(each.default, str) else each.default
                yield f"default {name} {each.name}={default!r}"


def of_sql(db):
    calls = {"text": "'a'", "a": "'a'", "b": "'rows'", "model": "'m'", "n": "2"}
    relations = {name: name for name in views()}
    for name, macro in MACROS.items():
        yield from (f"macro {name} {k} is {each}" for k, each in enumerate(macro.parameters, 1))
        needed = [
            calls.get(each, "'the'") for each, value in macro.parameters.items() if value is None
        ]
        relations[f"{name}()"] = f"{name}({', '.join(needed)})"
    for name, call in relations.items():
        described = db.sql(f"describe from {call}").select("column_name", "column_type")
        yield from (f"relation {name} {column} {kind}" for column, kind in described.iter_rows())


def of_results(cli, monkeypatch):
    results = []
    monkeypatch.setattr("lmsql.cli.printing.emit", lambda result, *_: results.append(result))
    for call in CALLS.strip().splitlines():
        ran = cli(*call.split(), "--format", "json")
        assert ran.code == 0, f"{call}: {ran.err}"
        result = results.pop()
        for section, frame in (result if isinstance(result, dict) else {"": result}).items():
            yield from (f"column {column} of {call} {section}".rstrip() for column in frame.columns)


@pytest.fixture
def names(db, cli, tmp_path, monkeypatch):
    shutil.copytree(EXAMPLES, tmp_path, dirs_exist_ok=True)
    for name, text in FILES.items():
        (tmp_path / name).write_text(text)
    monkeypatch.chdir(tmp_path)
    return {*of_the_program(), *of_the_library(), *of_results(cli, monkeypatch), *of_sql(db)}


def test_no_public_name_disappears_or_goes_unrecorded(names):
    recorded = set(RECORD.read_text().splitlines())
    assert sorted(recorded - names) == [], "A release had these, so they must stay."
    if os.environ.get("LMSQL_RECORD"):
        RECORD.write_text("".join(f"{name}\n" for name in sorted(names)))
        recorded = names
    assert sorted(names - recorded) == [], "Once recorded, these are permanent."
