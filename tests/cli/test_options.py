"""Options that several commands share."""

import os
import subprocess
import sys

import pytest

import lmsql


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


@pytest.mark.parametrize("threads", [["--threads", "1"], ["--threads=1"]])
def test_threads_limit_a_command_that_imports_polars_at_once(file, threads):
    line = ["metrics", "classification", str(file("gold,predicted\na,a\n", "a.csv")), *threads]
    script = (
        f"from lmsql.cli.main import exit_code; assert exit_code({line}) == 0\n"
        "import polars; print(polars.thread_pool_size())"
    )
    unset = {name: value for name, value in os.environ.items() if name != "POLARS_MAX_THREADS"}
    ran = subprocess.run([sys.executable, "-c", script], env=unset, capture_output=True, text=True)
    assert ran.stdout.splitlines()[-1] == "1"
