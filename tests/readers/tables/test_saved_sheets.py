"""Stray bytes, rows of totals and thousands separators, as saved files have them."""

import json

import openpyxl
import pytest

from lmsql.core.errors import LmsqlError
from lmsql.readers.tables import records
from lmsql.readers.tables.reading import read_table

LINES = {
    "t.jsonl": lambda n: json.dumps({"text": f"Crème {n}"}, ensure_ascii=False),
    "escaped.jsonl": lambda n: json.dumps({"text": f"Crème {n}"}),
    "t.csv": lambda n: f"Crème {n}" if n else "text",
    "t.txt": lambda n: f"Crème {n}.",
    "few.txt": lambda n: f"Cream {n}." if n else "Crème.",
}


@pytest.mark.parametrize("stray", [b"\xff", b"\xe9", b"\x93\x94\xff\xfe\x80"])
@pytest.mark.parametrize("name", LINES)
def test_a_stray_byte_in_utf8_is_an_error_that_names_its_line(read, tmp_path, shrink, name, stray):
    shrink(1000, 1000)
    lines = [LINES[name](n).encode() for n in range(300)]
    lines[211] = lines[211].replace(b" 211", b" " + stray)
    (tmp_path / name).write_bytes(b"\n".join(lines))
    with pytest.raises(LmsqlError, match=rf"{name}: it is not valid utf-8 .* line 212\b"):
        read(tmp_path / name)


@pytest.mark.parametrize(
    ("text", "encoding"),
    [
        ("Où est passé le garçon ? Il était déjà là, près de la fenêtre.", "latin-1"),
        ("Мы пошли в лес рано утром и вернулись домой только вечером.", "cp1251"),
        ("Мы пошли в лес рано утром и вернулись домой только вечером.", "cp866"),
        ("我们今天早上去了图书馆，下午在学校里学习历史和数学。", "gbk"),
        ("今日は朝から雨が降っていたので、家で本を読みました。", "shift_jis"),
    ],
)
@pytest.mark.parametrize("name", ["t.txt", "t.jsonl"])
def test_a_file_that_is_wholly_in_another_encoding_loads(read, tmp_path, name, text, encoding):
    line = text if name == "t.txt" else json.dumps({"text": text}, ensure_ascii=False)
    (tmp_path / name).write_bytes(f"{line}\n".encode(encoding) * 20)
    assert text in read(tmp_path / name).text_of(1)


@pytest.mark.parametrize("frame_rows", [1, 2, 3, 1000])
@pytest.mark.parametrize(
    "content",
    [
        "text,n\nrain,2\nsnow,3\nTotal,5\n",
        "text,n\nrain,2\nsnow,3\n,\nGRAND TOTAL:,5\nAverage,2.5\n,\n\n",
        "text;n\nrain;1.250\nsnow;3,5\nSumme;1.253,5\n",
        "id,text,n\n1,rain,2\n2,snow,3\nTotal,,5\n",
        "text,year\nrain,1901\nsnow,1950\nTotal,2\n",
        "text,author\nrain,Ann\nsnow,Bo\nTotal,2\n",
    ],
)
def test_a_row_of_totals_is_left_out(read, file, told, monkeypatch, content, frame_rows):
    monkeypatch.setattr(records, "BATCH_ROWS", frame_rows)
    assert read(file(content, "t.csv")).texts == ["rain", "snow"]
    assert "Left out a row of totals" in told.text


@pytest.mark.parametrize(
    "content",
    [
        "text\nrain\nsnow\nTotal\n",
        "text,stars\nrain,2\nsnow,3\nTotal,4\n",
        "text,label\nrain,0\nsnow,1\nTotal,1\n",
        "text,id\nrain,1\nsnow,2\nTotal,3\n",
        "n,text\n1,rain\n2,snow\n3,Total\n",
        "text,n,author\nrain,2,Ann\nsnow,3,Bo\nTotal,5,Cy\n",
        "text,n\nrain,2\nsnow,3\nTotal,5\nhail,1\n",
    ],
)
def test_a_document_that_says_total_is_kept(read, file, content):
    assert read(file(content, "t.csv")).texts[:3] == ["rain", "snow", "Total"]


def test_a_workbooks_totals_are_left_out(workbook):
    path = workbook([["name", "gold"], ["a", 1.125], ["b", 2], ["Total", 3.125]])
    assert read_table(path).numbers("gold").to_list() == [1.125, 2]


@pytest.mark.parametrize(
    ("content", "values", "said"),
    [
        ("text;n\na;980\nb;1.250\n", [980, 1250], "'1.250' as 1250"),
        ('text,n\na,980\nb,"1,250"\n', [980, 1250], "'1,250' as 1250"),
        ("text;n;x\na;2.500;0,5\nb;1.250;1\n", [2500, 1250], "'2.500' as 2500"),
        ("text\tn\tx\na\t980\t0,5\nb\t1.250\t1\n", [980, 1250], "'1.250' as 1250"),
        ("text;n;x\na;2;0.5\nb;1.250;1\n", [2.0, 1.25], "'1.250' as 1.25"),
        ("text;n\na;2.500\nb;1.250\n", ["2.500", "1.250"], "'2.500' as text"),
        ("text;n\na;2.5\nb;1.250\n", [2.5, 1.25], ""),
        ("text;n\na;2\nb;1,250\n", [2.0, 1.25], ""),
        ("text,n\na,2\nb,1.250\n", [2.0, 1.25], ""),
    ],
)
def test_a_mark_before_three_digits(read, file, told, content, values, said):
    assert repr(read(file(content, "t.csv")).documents["n"].to_list()) == repr(values)
    assert said in told.text if said else not told.text


def test_a_sheet_of_metadata_has_totals_and_thousands_too(read, file):
    sheet = file("file;copies\na.txt;1.250\nb.txt;40\nTotal;1.290\n", "sheet.csv")
    loaded = read(file("Rain.", "a.txt"), file("Snow.", "b.txt"), metadata=sheet)
    assert loaded.documents["copies"].to_list() == [1250, 40]


@pytest.fixture
def workbook(tmp_path):
    def save(rows, *merged):
        book = openpyxl.Workbook()
        for row in rows:
            book.active.append(row)
        for cells in merged:
            book.active.merge_cells(cells)
        book.save(tmp_path / "t.xlsx")
        return tmp_path / "t.xlsx"

    return save


def test_a_merged_cell_describes_each_of_its_rows_but_a_text_counts_once(read, workbook):
    rows = [["text", "code", "author"], ["rain", "a", "Ann"], ["snow", "b"], [None, "c"], ["hail"]]
    loaded = read(workbook(rows, "C2:C4", "A3:A4"))
    assert loaded.texts == ["rain", "snow", "hail"]
    assert loaded.documents["author"].to_list() == ["Ann", "Ann", None]


def test_formulas_show_which_rows_are_totals(read, workbook, told):
    rows = [["text", "n"], ["rain", 2], ["Subtotal", "=SUM(B2:B2)"], ["Total", "=SUM(C4:D4)"]]
    assert read(workbook([*rows, ["snow", 3]])).texts == ["rain", "Total", "snow"]
    assert "'Subtotal' on row 3" in told.text
    assert "no saved value, so it is empty: B4" in told.text


@pytest.mark.parametrize(("cell", "value"), [("1.125", 1125), (1.125, 1.125)])
def test_a_workbook_tells_typed_thousands_from_stored_fractions(db, tmp_path, cell, value):
    book = openpyxl.Workbook()
    for row in [("text", "copies", "price"), ("Tea.", cell, "2,5"), ("Soup.", 30, "10,75")]:
        book.active.append(row)
    book.save(tmp_path / "menu.xlsx")
    db.add("menu", tmp_path / "menu.xlsx")
    assert db.sql("select copies from documents")["copies"].to_list() == [value, 30]
