import io
import json
import os
import subprocess
import sys
from pathlib import Path

import openpyxl
import polars as pl
import pytest

from lmsql.core.errors import LmsqlError, UsageError
from lmsql.output.destination import check_destination, emit
from lmsql.output.formats import Format

SECTIONS = {
    "summary": pl.DataFrame({"name": ["a"], "tokens": [3]}),
    "next_words": pl.DataFrame({"name": ["a"], "word": ["tea"]}),
}
EMIT = (
    "import polars as pl; from lmsql.output.destination import emit;"
    "emit(pl.DataFrame({'word': ['\\u5317']}), 'csv', None)"
)


def test_an_unknown_suffix_is_wrong_usage_and_gets_a_suggestion():
    with pytest.raises(UsageError, match=r"Did you mean '\.xlsx'"):
        check_destination(None, Path("out.xls"))


@pytest.mark.parametrize("name", ["out.json", "out.parquet"])
def test_a_format_may_not_contradict_the_suffix(name):
    with pytest.raises(UsageError, match="contradicts"):
        check_destination(Format.CSV, Path(name))


@pytest.mark.parametrize(
    ("name", "cause"), [("missing/out.txt", "no folder"), ("folder.txt", "it is a folder")]
)
def test_a_place_that_cannot_take_a_file_fails_before_the_work(tea, tmp_path, name, cause):
    (tmp_path / "folder.txt").mkdir()
    with pytest.raises(LmsqlError, match=cause) as raised:
        tea.export("tea", tmp_path / name)
    assert not isinstance(raised.value, UsageError)


def test_a_suffix_in_any_case_chooses_the_format_and_nothing_is_printed(tmp_path, capsys):
    emit(SECTIONS["summary"], Format.CSV, path := tmp_path / "OUT.CSV")
    assert path.read_bytes() == b"name,tokens\na,3\n"
    assert capsys.readouterr().out == ""


def test_sections_are_an_object_in_json(printed):
    assert json.loads(printed(SECTIONS, Format.JSON)) == {
        "summary": [{"name": "a", "tokens": 3}],
        "next_words": [{"name": "a", "word": "tea"}],
    }


@pytest.mark.parametrize(
    ("format", "title"), [(Format.TABLE, "== {} =="), (Format.MARKDOWN, "## {}")]
)
def test_sections_are_titled_tables_for_a_reader(printed, format, title):
    tables = [f"{title.format(name)}\n\n{printed(SECTIONS[name], format)}" for name in SECTIONS]
    assert printed(SECTIONS, format) == "\n".join(tables)


def test_sections_are_sheets_in_a_workbook(tmp_path):
    emit(SECTIONS, None, path := tmp_path / "out.xlsx")
    book = openpyxl.load_workbook(path)
    assert book.sheetnames == ["summary", "next_words"]
    assert list(book["summary"].values) == [("name", "tokens"), ("a", 3)]


def test_sections_are_stacked_where_a_format_holds_one_table(printed, caplog):
    with caplog.at_level("INFO", "lmsql"):
        text = printed(SECTIONS, Format.CSV)
    assert text == "section,name,tokens,word\nsummary,a,3,\nnext_words,a,,tea\n"
    assert "`section`" in caplog.text


def test_stacking_spares_a_column_named_section(printed):
    text = printed({"summary": pl.DataFrame({"section": [1]})}, Format.CSV)
    assert text == "section_,section\nsummary,1\n"


def test_standard_output_is_utf8_whatever_the_locale():
    environment = {**os.environ, "PYTHONIOENCODING": "ascii"}
    output = subprocess.check_output([sys.executable, "-c", EMIT], env=environment)
    assert output == "word\n北\n".encode()


def test_a_closed_pipe_is_left_for_the_caller(monkeypatch):
    reader, writer = os.pipe()
    os.close(reader)
    with io.TextIOWrapper(io.FileIO(writer, "w")) as pipe:
        monkeypatch.setattr(sys, "stdout", pipe)
        with pytest.raises(BrokenPipeError):
            emit(SECTIONS, None, None)


def test_importing_the_output_module_loads_no_heavy_library():
    code = "import sys, lmsql.output.destination; print(*sys.modules)"
    loaded = subprocess.check_output([sys.executable, "-c", code], text=True).split()
    assert not {"polars", "rich", "xlsxwriter"} & set(loaded)


@pytest.mark.parametrize("format", ["table", "csv", "json"])
def test_printing_a_table_loads_nothing_for_charts_or_workbooks(db, format):
    program = [sys.executable, "-X", "importtime", "-m", "lmsql", "list", "--format", format]
    run = subprocess.run([*program, "--warehouse", db.path], capture_output=True, check=True)
    loaded = {line.rpartition("|")[2].strip() for line in run.stderr.decode().splitlines()}
    assert "lmsql.output.writers" in loaded
    assert not {"lmsql.output.charts", "vl_convert", "pyarrow", "numpy", "xlsxwriter"} & loaded


@pytest.mark.parametrize(
    ("word", "name", "is_told"),
    [("café", "a.csv", True), ("cafe", "a.csv", False), ("café", "a.json", False)],
)
def test_a_csv_that_excel_would_garble_points_to_xlsx(tmp_path, caplog, word, name, is_told):
    emit(pl.DataFrame({"word": [word]}), None, tmp_path / name)
    assert ("For Excel, end the name in .xlsx" in caplog.text) is is_told
    assert not (tmp_path / name).read_text("utf-8").startswith("\ufeff")
