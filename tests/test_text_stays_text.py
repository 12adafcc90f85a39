"""Awkward text is only ever text, whether it comes as a token, a file's name or a column's."""

import csv
import io
import re
import sys
from html.parser import HTMLParser
from xml.etree import ElementTree

import duckdb
import openpyxl
import polars as pl
import pytest

from lmsql.core.escaping import one_line
from lmsql.core.progress import progress
from lmsql.output.formats import Screen

TOKENS = ["</script>", "[/s]", "';drop", "{{x}}", "=1+1", "@SUM(1)", '"', "\\", "\x1b[2J", "$x"]
# All that a file's name can hold at once: it has no slash, and no NUL.
NAME = "=1+1 <script>[red]'; drop {{ x }} {0} %s \" \\ $x *?\nb\x1b[2J"
COLUMN = f"</script>[/s] {NAME}"
LABELS = [f"{COLUMN} one", f"{COLUMN} two"]

posix = pytest.mark.skipif(sys.platform == "win32", reason="Windows forbids such file names")


def sentences(tokens):
    return "".join(f"we {first} {second} like tea\n" for first in tokens for second in tokens)


def assert_harmless(ran, code=0):
    assert ran.code == code, ran.err
    assert "\x1b" not in ran.out + ran.err


def sheet(path):
    """The rows of a workbook's first sheet, in which no cell may be a formula."""
    rows = list(openpyxl.load_workbook(path).active.iter_rows())
    assert "f" not in {cell.data_type for row in rows for cell in row}
    return [[cell.value and str(cell.value).replace("_x001B_", "\x1b") for cell in r] for r in rows]


def drawn_text(path):
    return [each.text for each in ElementTree.parse(path).iter() if each.text]


class Page(HTMLParser):
    def __init__(self, path):
        super().__init__()
        self.tags, self.text = [], ""
        self.feed(path.read_text(encoding="utf-8"))

    def handle_starttag(self, tag, _):
        self.tags.append(tag)

    def handle_data(self, data):
        self.text += data


@pytest.fixture
def odd(db, lines):
    lines("odd", sentences(TOKENS))
    db.train("model", "odd", order=2, unit="form")
    return db


@pytest.fixture
def labelled(tmp_path):
    """A table whose name, column of labels, labels and words are all awkward."""
    path = tmp_path / f"{NAME}.csv"
    texts = [sentences(TOKENS[:5]), sentences(TOKENS[5:])]
    pl.DataFrame({"text": texts, COLUMN: LABELS, "id": LABELS}).write_csv(path)
    return path


def test_tokens_come_back_as_they_were_written(cli, odd, tmp_path):
    counted = ("ngrams", "odd", "--unit", "form", "--punctuation", "keep", "--top", 0)
    assert {row["ngram"] for row in cli(*counted, "--format", "json").json} > set(TOKENS)
    for format, delimiter in (("csv", ","), ("tsv", "\t")):
        rows = csv.reader(io.StringIO(cli(*counted, "--format", format).out), delimiter=delimiter)
        assert {row[0] for row in rows} > set(TOKENS)
    cli(*counted, "--output", tmp_path / "words.xlsx")
    assert {row[0] for row in sheet(tmp_path / "words.xlsx")} > set(TOKENS)
    assert set(cli(*counted).out.split()) > set(map(one_line, TOKENS))


@pytest.mark.parametrize(
    "command",
    [
        ["ngrams", "odd", "--unit", "form", "--punctuation", "keep", "--after", "';drop {{x}}"],
        ["concordance", "odd", "\x1b[2J \\"],
        ["collocates", "odd", "';drop"],
        ["predict", "model", "--after", "\x1b[2J"],
        ["prob", "model", "$x", "--after", "';drop", "--explain"],
    ],
    ids=lambda command: command[0],
)
def test_the_shown_sql_of_typed_words_gives_the_same_result(cli, odd, command):
    shown, rows = cli(*command, "--show-sql"), cli(*command, "--format", "json").json
    assert_harmless(shown)
    assert rows
    assert cli("sql", "-", "--format", "json", stdin=shown.out).json == [*map(pytest.approx, rows)]


def test_a_macro_takes_awkward_words_here_and_in_a_catalog(odd, tmp_path):
    odd.catalog(tmp_path / "catalog.duckdb")
    query = "select word, count from predict('model', $history) limit 3"
    with duckdb.connect(tmp_path / "catalog.duckdb") as client:
        for history in ("';drop", "\\", "\x1b[2J"):
            expected = odd.predict("model", after=history, top=3).select("word", "count").rows()
            assert expected[0] == ("like", len(TOKENS))
            assert odd.sql(query, {"history": history}).rows() == expected
            assert client.execute(query, {"history": history}).fetchall() == expected


@posix
def test_the_shown_sql_quotes_the_warehouses_path(cli, file, tmp_path):
    # DuckDB cannot read a path that has both a backslash and a wildcard.
    place = ("--warehouse", tmp_path / NAME.replace("\\", ""))
    assert_harmless(cli("add", "tea", file("We like tea."), *place))
    assert_harmless(shown := cli("ngrams", "tea", "--show-sql", *place))
    piped = cli("sql", "-", "--format", "json", *place, stdin=shown.out).json
    assert [row["ngram"] for row in piped] == ["like", "tea", "we"]


@posix
def test_a_file_name_labels_rows_and_errors(cli, odd, file, tmp_path):
    path = file("we like tea\n", f"{NAME}.txt")
    assert cli("perplexity", "model", path, "--format", "json").json[0]["text"] == str(path)
    assert one_line(str(path)) in cli("perplexity", "model", path).out
    assert_harmless(cli("perplexity", "model", path, "--show-sql"))
    assert_harmless(missing := cli("ngrams", tmp_path / f"no {NAME}.txt"), 1)
    assert one_line(NAME) in missing.err.replace("\n", r"\n")


@posix
def test_a_warning_about_a_file_is_one_line_in_the_library_too(odd, file, caplog):
    odd.perplexity("model", path := file(sentences(TOKENS), f"{NAME}.txt"))
    (warning,) = [each for each in caplog.messages if "was trained on" in each]
    assert one_line(str(path)) in warning


@pytest.mark.parametrize(("format", "separator"), [("csv", ","), ("tsv", "\t")])
def test_a_terminal_is_spared_control_characters_in_any_format(cli, monkeypatch, format, separator):
    query = ("sql", "select chr(27) || '[2J' as word, 1 as count", "--format", format)
    assert cli(*query).out.splitlines()[1] == f"\x1b[2J{separator}1"
    monkeypatch.setattr(Screen, "of", lambda _: Screen(80))
    assert cli(*query).out.splitlines()[1] == rf"\x1b[2J{separator}1"


def test_a_progress_bar_spells_out_a_file_name(monkeypatch):
    terminal = io.StringIO()
    terminal.isatty = lambda: True
    monkeypatch.setattr(sys, "stderr", terminal)
    monkeypatch.setenv("TERM", "xterm")
    monkeypatch.setenv("COLUMNS", "200")
    with progress(f"Reading {NAME}", 1) as advance:
        advance(1)
    assert one_line(NAME) in terminal.getvalue()
    assert "\x1b[2J" not in terminal.getvalue()


@posix
def test_groups_stay_text_in_the_page_and_the_terminal(cli, labelled, tmp_path):
    grouped = ("compare", labelled, "--group-by", COLUMN, "--tokenizer", "whitespace")
    assert_harmless(cli(*grouped, "--output", tmp_path / "report.html"))
    page = Page(tmp_path / "report.html")
    assert page.tags.count("script") == 2
    assert all(one_line(label) in page.text for label in LABELS)
    assert "\x1b" not in page.text
    assert_harmless(digest := cli(*grouped))
    assert all(one_line(label) in digest.out for label in LABELS)


@posix
def test_file_names_stay_text_in_a_chart_and_a_sheet(cli, file, tmp_path):
    names = ["^.*$", "=1+1", "\x1b<b>'{{x}}"]
    paths = [file("We like the tea. We do.", f"{name}.txt") for name in names]
    assert_harmless(cli("compare", *paths, "--section", "summary", "--output", tmp_path / "a.svg"))
    assert set(drawn_text(tmp_path / "a.svg")) > set(map(one_line, names))
    assert_harmless(cli("compare", *paths, "--section", "summary", "--output", tmp_path / "a.xlsx"))
    assert [row[0] for row in sheet(tmp_path / "a.xlsx")] == ["text", *names]
    heading = cli("compare", *paths, "--section", "next_words").out.splitlines()[0]
    assert heading.split() == ["#", *map(one_line, names)]


@posix
def test_metadata_labels_selects_and_is_exported(cli, db, labelled, tmp_path):
    assert_harmless(cli("add", "odd", labelled, "--tokenizer", "whitespace"))
    classified = cli("classify", "odd", "--train", "odd", "--label", COLUMN, "--format", "json")
    assert [row["predicted"] for row in classified.json] == LABELS

    column = db.sql("from documents").columns[-1]
    assert re.fullmatch(r"\w+", column)
    condition = f"{column} = '" + LABELS[1].replace("'", "''") + "'"
    assert_harmless(cli("subset", "odd", "two", "--where", condition))
    assert_harmless(cli("show", "odd:two"))
    assert_harmless(cli("export", "odd:two", tmp_path / f"{NAME}.jsonl"))
    exported = pl.read_ndjson((tmp_path / f"{NAME}.jsonl").read_bytes())
    assert exported.select("id", column).rows() == [(LABELS[1], LABELS[1])]


@posix
def test_metrics_take_any_column_and_label(cli, tmp_path):
    path, labels = tmp_path / f"{NAME}.csv", [COLUMN, "^.*$", "*", "=1+1"]
    columns = {COLUMN: labels, "{{ x }}": labels, NAME: [1, 2, 3, 5], "*": [2, 4, 6, 9]}
    path.write_text(pl.DataFrame(columns).write_csv())
    # So short a file with so many escape characters would pass for binary.
    table = (path, "--encoding", "utf-8")

    labelled = ("metrics", "classification", *table, "--gold", COLUMN, "--predicted", "{{ x }}")
    assert {row["label"] for row in cli(*labelled, "--format", "json").json} > set(labels)
    assert_harmless(grid := cli(*labelled, "--confusion"))
    assert all(one_line(label) in grid.out.splitlines()[0] for label in labels)

    heading = NAME.replace("\n", " ")
    fitted = ("metrics", "regression", *table, "--gold", "*", "--predictor", NAME)
    assert_harmless(cli(*fitted, "--output", tmp_path / "line.xlsx"))
    assert sheet(tmp_path / "line.xlsx")[1][0] == heading
    assert_harmless(cli(*fitted, "--output", tmp_path / "line.svg"))
    assert f"* against {one_line(heading)}" in " ".join(drawn_text(tmp_path / "line.svg"))
