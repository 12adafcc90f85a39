import subprocess
import sys

import polars as pl
import pytest


@pytest.fixture
def trained(tea):
    tea.train("model", "tea")
    return tea


def test_standard_input_is_added(cli):
    assert cli("add", "piped", "-", "--format", "json", stdin="One two.").json[0]["words"] == 2


def test_the_option_outranks_the_variable(cli, tea, tmp_path):
    assert cli("list", "--format", "json").json[0]["name"] == "tea"
    assert cli("list", "--format", "json", "--warehouse", tmp_path / "other").json == []


def test_notices_stay_off_standard_output(cli, tea):
    ran = cli("ngrams", "tea", "--top", "1", "--format", "csv")
    assert ran.out.splitlines()[1].startswith("we,3,")
    assert len(ran.out.splitlines()) == 2
    assert "--top 0" in ran.err


def test_output_goes_to_a_file(cli, tea, tmp_path):
    assert cli("ngrams", "tea", "--output", tmp_path / "words.parquet").out == ""
    assert pl.read_parquet(tmp_path / "words.parquet")["count"].sum() == 14


@pytest.mark.parametrize(
    "command",
    [
        "list",
        "show model",
        "ngrams tea -n 2 --top 3",
        "predict model --after we",
        "prob model tea --after like",
        "score model tea",
        "score model tea --by token",
        "perplexity model tea tea",
    ],
)
def test_the_shown_sql_gives_the_same_result(cli, trained, command):
    shown = cli(*command.split(), "--show-sql").out
    piped = cli("sql", "-", "--format", "json", stdin=shown).json
    assert piped == [pytest.approx(row) for row in cli(*command.split(), "--format", "json").json]


@pytest.mark.parametrize(
    "command",
    [
        "train other tea",
        "prune small model --size 20",
        "split tea",
        "drop tea",
        "add new -",
        "dedup tea --save unique",
    ],
)
def test_showing_the_sql_of_a_write_changes_nothing(cli, trained, command):
    before = sorted(trained.path.rglob("*")), trained.list().rows()
    assert "select" in cli(*command.split(), "--show-sql", stdin="Some text.").out
    assert (sorted(trained.path.rglob("*")), trained.list().rows()) == before


@pytest.mark.parametrize(
    ("command", "code", "cause"),
    [
        ("add new missing.txt", 1, "missing.txt"),
        ("ngrams tee", 1, "Did you mean 'tea'"),
        ("ngrams tea:train", 1, "lmsql split"),
        ("predict modle", 1, "Did you mean 'model'"),
        ("train model tea", 1, "--replace"),
        ("perplexity tea model", 1, "not a model"),
        ("sql selec", 1, "syntax error"),
        ("train new tea --memory-limit 1KB", 1, "--memory-limit"),
        ("train new tea --memory-limit lots", 2, "500MB"),
        ("train new tea --threads 0", 2, "--threads"),
        ("train new tea --order 11", 2, "1 to 10"),
        ("train new tea --smoothing magic", 2, "add-lambda"),
        ("split tea --shares 70/20", 2, "add up to 90"),
        ("ngrams tea --output words.doc", 2, ".csv"),
        ("dedup tea --threshold 80", 2, "at most 1"),
        ("overlap tea --against tea --save a/b", 2, "letters"),
        ("score model", 2, "--text"),
        ("filter model tea", 1, "reads files"),
        ("export tea tea.jsonl --original", 1, "no original records"),
        ("trian", 2, "train"),
    ],
)
def test_an_error_is_a_line_or_two_and_changes_nothing(cli, trained, command, code, cause):
    before = (trained.path / "manifest.json").read_bytes()
    ran = cli(*command.split())
    assert (ran.code, ran.out) == (code, "")
    assert cause in ran.err
    assert len(ran.err.splitlines()) <= 2
    assert (trained.path / "manifest.json").read_bytes() == before


def test_next_words_are_side_by_side_for_people_and_long_for_programs(cli, file):
    texts = file("The cat. The cat.", "a.txt"), file("The dog. A dog.", "b.txt")
    assert "cat (2)  dog (1)" in cli("compare", *texts).out
    assert cli("compare", *texts, "--format", "json").json["next_words"][1]["word"] == "dog"


def test_check_asks_for_no_drop_when_only_the_backup_is_damaged(cli, trained):
    (trained.path / "manifest.backup").write_text("torn")
    ran = cli("check")
    assert ran.code == 1
    assert "No data is lost" in ran.err
    assert "lmsql drop" not in ran.err


def test_a_closed_pipe_is_silent(tmp_path):
    command = [sys.executable, "-m", "lmsql", "sql", "from range(300000)", "--format", "csv"]
    with subprocess.Popen(
        command, stdout=subprocess.PIPE, stderr=subprocess.PIPE, cwd=tmp_path
    ) as process:
        assert process.stdout.readline() == b"range\n"
        process.stdout.close()
        assert process.stderr.read() == b""


def test_standard_input_that_is_needed_twice_is_named_as_the_cause(cli):
    assert "only once" in cli("keywords", "-", "-", stdin="Some text.").err
