"""An option is the same on every command that has it, and as a keyword in the library."""

import inspect
from dataclasses import fields

import pytest
import typer
from lmsql.cli.shared import Common, EngineOptions, ShortForm

import lmsql
from lmsql.cli.main import app
from lmsql.core.options import LoadOptions, TrainOptions, flags_of
from lmsql.models.ngram.settings import CountSettings

# These go to `connect`, or decide how a result is printed.
SHARED = {each.name for group in (Common, EngineOptions, ShortForm) for each in fields(group)}


def commands(group, prefix=""):
    for name, command in group.commands.items():
        if hasattr(command, "commands"):
            yield from commands(command, f"{name}_")
        else:
            yield prefix + name.replace("-", "_").replace("import", "import_"), command


COMMANDS = dict(commands(typer.main.get_command(app)))


def keywords(method):
    """Each keyword's default, which is None if it has none."""
    found = {}
    for name, each in inspect.signature(method).parameters.items():
        if each.kind is not each.VAR_KEYWORD:
            found[name] = None if each.default in (each.empty, ()) else each.default
            continue
        found |= {key: flag.default for key, flag in flags_of(LoadOptions).items()}
        if TrainOptions.__name__ in str(each.annotation):
            found |= CountSettings.of(3, {}).options
    return found


@pytest.mark.parametrize("name", [name for name in COMMANDS if name not in ("sql", "serve")])
def test_every_option_is_a_keyword_with_the_same_default(db, name):
    options = {
        each.opts[0].lstrip("-").replace("-", "_").replace("lambda", "lambda_"): each.default
        for each in COMMANDS[name].params
        if each.opts[0].startswith("-") and each.name not in SHARED
    }
    known = keywords(getattr(db, name))
    assert options == {option: known.get(option, "no such keyword") for option in options}


@pytest.mark.parametrize(
    "command", ["compare a b --section summary", "curve a --dev b", "metrics regression a.csv"]
)
def test_no_format_goes_with_a_chart(cli, command):
    ran = cli(*command.split(), "--output", "chart.svg", "--format", "csv")
    assert ran.code == 2
    assert "Leave --format out" in ran.err


def test_an_imported_model_takes_phrases(cli, db, file):
    arpa = file(
        "\\data\\\nngram 1=2\n\n\\1-grams:\n-1\tnew_york\n-0.0458\ta\n\n\\end\\\n", "m.arpa"
    )
    options = ("--tokenizer", "words", "--unit", "word", "--phrases", file("New York"))
    assert cli("import", "model", arpa, *options).code == 0
    assert db.prob("model", "New York").row(0) == ("new_york", pytest.approx(0.1))


def test_a_file_to_write_may_be_named_from_the_home_folder(tea, tmp_path, monkeypatch):
    for variable in ("HOME", "USERPROFILE"):
        monkeypatch.setenv(variable, str(tmp_path))
    tea.export("tea", "~/tea.txt")
    tea.catalog("~/tea.duckdb")
    assert {path.name for path in tmp_path.glob("tea.*")} == {"tea.txt", "tea.duckdb"}


def test_the_report_takes_the_keywords_of_compare_but_no_section(tea, file, tmp_path):
    page, soup = tmp_path / "report.html", file("we want soup")
    assert tea.report(page, "tea", soup, after="we", tokenizer="whitespace").after == "we"
    with pytest.raises(lmsql.UsageError, match="every section"):
        tea.report(page, "tea", soup, section="summary")
