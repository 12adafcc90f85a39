import csv
import io
import json
import math
from datetime import timedelta
from decimal import Decimal

import duckdb
import openpyxl
import polars as pl
import pytest
from markdown_it import MarkdownIt

from lmsql.core.errors import LmsqlError
from lmsql.output.destination import emit
from lmsql.output.formats import SUFFIXES, Format

TOKENS = [
    *["[/s]", "[unk]", ":smile:", "a|b", r"a\|b", "</script>", "=1+1", "{=1+1}", "'; drop"],
    *["*a*", "_a_", "`a`", "~~a~~", "&amp;", '"', "a,b", "<r>a</r>", "mailto:a", "007", "北京"],
]
CONTROLS = ["\x1b[2J", "a\tb", "a\nb", "a\rb", "a\u2028b", " a "]

# An SQL expression, and its value in JSON.
TYPES = {
    "[['a', null], [], null]": [["a", None], [], None],
    "[1, 2]::int[2]": [1, 2],
    "{'*': date '1818-01-01', 'p': ['inf'::double]}": {"*": "1818-01-01", "p": [None]},
    "[{'a': 1}, null]": [{"a": 1}, None],
    "map {1: 'one'}": {"1": "one"},
    "12345678901234567890.25": Decimal("12345678901234567890.25"),
    "7::hugeint": 7,
    "0.1::float": Decimal("0.1"),
    "'nan'::double": None,
    "timestamp '1818-01-01 12:30:00'": "1818-01-01 12:30:00.000000",
    "time '12:30:00.5'": "12:30:00.500",
    "date '-infinity'": "-infinity",
    "timestamp 'infinity'": "infinity",
    r"'a\xFF'::blob": r"a\xFF",
    "'a'::enum('a', 'b')": "a",
    "true": True,
    "null": None,
}


@pytest.fixture(scope="module")
def every_type() -> pl.DataFrame:
    """A row of each type, then a row of nulls."""
    columns = ", ".join(f"{sql} as c{at}" for at, sql in enumerate(TYPES))
    with duckdb.connect() as connection:
        row = connection.sql(f"select {columns}").pl()
    frame = pl.concat([row, row.clear(1)])
    return frame.with_columns(wait=pl.Series([timedelta(days=3), None]))


def cells_of(path) -> list[list]:
    return [list(row) for row in openpyxl.load_workbook(path).active.iter_rows()]


def test_every_type_has_a_value_in_json(every_type, printed):
    first, second = json.loads(printed(every_type, Format.JSON), parse_float=Decimal)
    assert list(first.values()) == [*TYPES.values(), "P3D"]
    assert set(second.values()) == {None}


@pytest.mark.parametrize("suffix", [".csv", ".tsv", ".jsonl", ".md", ".txt"])
def test_every_type_can_be_written_as_text(every_type, tmp_path, suffix):
    emit(every_type, None, path := tmp_path / f"out{suffix}")
    text = path.read_text(encoding="utf-8")
    assert all(each in text for each in ["12345678901234567890.25", "1818-01-01", "xFF", "P3D"])


def test_every_type_can_be_written_to_a_sheet(every_type, tmp_path):
    emit(every_type, None, path := tmp_path / "out.xlsx")
    row = [cell.value for cell in cells_of(path)[1]]
    assert row[:2] == ['[["a",null],[],null]', "[1,2]"]
    assert row[5:9] == ["12345678901234567890.25", 7, 0.1, "NaN"]


def test_parquet_keeps_every_type(every_type, tmp_path):
    emit(every_type, None, path := tmp_path / "out.parquet")
    assert pl.read_parquet(path).schema == every_type.schema


@pytest.mark.parametrize("suffix", SUFFIXES)
def test_a_table_without_rows_or_columns_is_still_written(every_type, tmp_path, suffix):
    emit(every_type.clear(), None, tmp_path / f"rows{suffix}")
    emit(pl.DataFrame(), None, tmp_path / f"columns{suffix}")
    assert len(list(tmp_path.iterdir())) == 2


def test_no_rows_is_a_heading_in_csv_and_an_empty_array_in_json(printed):
    frame = pl.DataFrame(schema={"word": pl.String})
    assert printed(frame, Format.CSV) == "word\n"
    assert printed(frame, Format.JSON) == "[]\n"
    assert printed(frame, Format.JSONL) == ""


def test_infinity_is_null_in_json_and_inf_elsewhere(printed, tmp_path):
    frame = pl.DataFrame({"p": [math.inf]})
    assert json.loads(printed(frame, Format.JSON)) == [{"p": None}]
    assert json.loads(printed(frame, Format.JSONL)) == {"p": None}
    assert printed(frame, Format.CSV) == "p\ninf\n"
    assert printed(frame, Format.MARKDOWN).endswith("| inf |\n")
    emit(frame, None, path := tmp_path / "out.xlsx")
    assert cells_of(path)[1][0].value == "inf"


@pytest.mark.parametrize(("format", "delimiter"), [(Format.CSV, ","), (Format.TSV, "\t")])
def test_delimited_text_reads_back_exactly(printed, format, delimiter):
    texts = TOKENS + CONTROLS
    text = printed(pl.DataFrame({"^a,\tb$": texts, "p": 0.1 + 0.2}), format)
    heading, *rows = csv.reader(io.StringIO(text, newline=""), delimiter=delimiter)
    assert heading == ["^a,\tb$", "p"]
    assert rows == [[each, "0.30000000000000004"] for each in texts]


def test_json_reads_back_exactly(printed):
    frame = pl.DataFrame({"word": TOKENS + CONTROLS, "p": 0.1 + 0.2})
    assert json.loads(printed(frame, Format.JSON)) == frame.to_dicts()


def test_a_long_table_has_one_heading_and_every_row(printed):
    frame = pl.DataFrame({"n": range(100_001)})
    assert json.loads(printed(frame, Format.JSON)) == frame.to_dicts()
    assert printed(frame, Format.CSV).split() == ["n", *map(str, frame["n"])]
    assert printed(frame).split()[2:] == list(map(str, frame["n"]))


def test_markdown_renders_as_the_text_that_it_was_given(printed):
    text = printed(pl.DataFrame({"per_million": [*TOKENS, "\x1b"]}), Format.MARKDOWN)
    parsed = MarkdownIt().enable(["table", "strikethrough"]).parse(text)
    spans = [span for token in parsed for span in token.children or []]
    assert [span.content for span in spans] == ["per_million", *TOKENS, r"\x1b"]
    assert {span.type for span in spans} == {"text"}


def test_a_line_break_does_not_end_a_markdown_row(printed):
    text = printed(pl.DataFrame({"text": ["a\nb"], "n": [1]}), Format.MARKDOWN)
    assert text == "| text | n |\n| --- | ---: |\n| a<br>b | 1 |\n"


def test_text_in_a_sheet_is_never_a_formula_a_link_or_a_number(tmp_path):
    texts = [*TOKENS, "a\tb", "a\nb", " a "]
    emit(pl.DataFrame({"=A2": texts}), None, path := tmp_path / "out.xlsx")
    cells = [row[0] for row in cells_of(path)]
    assert [cell.value for cell in cells] == ["=A2", *texts]
    assert {(cell.data_type, cell.hyperlink) for cell in cells} == {("s", None)}


def test_an_integer_that_excel_would_round_keeps_its_digits(tmp_path):
    emit(pl.DataFrame({"id": [2**60 + 1]}), None, path := tmp_path / "out.xlsx")
    assert cells_of(path)[1][0].value == str(2**60 + 1)


@pytest.mark.parametrize(
    ("column", "cause"),
    [(range(1_048_576), "1,048,576 rows"), (["a", "b" * 32_768], "Row 2 of the column 'x'")],
    ids=["rows", "characters"],
)
def test_what_a_sheet_cannot_hold_is_refused_and_the_earlier_file_stays(tmp_path, column, cause):
    path = tmp_path / "out.xlsx"
    path.write_text("earlier")
    with pytest.raises(LmsqlError, match=cause):
        emit(pl.DataFrame({"x": column}), None, path)
    assert [each.read_text() for each in tmp_path.iterdir()] == ["earlier"]
