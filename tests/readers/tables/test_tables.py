import json
from datetime import UTC, date, datetime, timedelta

import duckdb
import openpyxl
import polars as pl
import pyarrow as pa
import pyarrow.parquet as pq
import pytest

from lmsql.core.errors import LmsqlError
from lmsql.readers.sources.decoding import split_lines
from lmsql.readers.tables.names import column_name
from lmsql.readers.tables.reading import read_table

ROWS = [
    {"id": "007", "year": 1818, "zip": "01234", "text": ' One, "two".\n\nThree; four. '},
    {"id": "8", "year": 1900, "zip": "99999", "text": "Five"},
]
FORMATS = ["csv", "tsv", "xlsx", "json", "jsonl", "parquet"]


@pytest.fixture
def saved(tmp_path):
    def save(rows, suffix):
        path = tmp_path / f"table.{suffix}"
        if suffix == "xlsx":
            book = openpyxl.Workbook()
            for row in [["A title"], [], list(rows[0]), *(list(row.values()) for row in rows)]:
                book.active.append([None, *row])
            book.save(path)
        elif suffix == "json":
            path.write_text(json.dumps(rows, indent=1))
        elif suffix == "jsonl":
            path.write_text("\n".join(map(json.dumps, rows)))
        elif suffix == "parquet":
            pl.DataFrame(rows).write_parquet(path)
        else:
            pl.DataFrame(rows).write_csv(path, separator="," if suffix == "csv" else "\t")
        return path

    return save


@pytest.mark.parametrize("form", [*FORMATS, "polars", "arrow"])
def test_every_format_gives_the_same_documents(read, saved, form):
    frames = {"polars": pl.DataFrame(ROWS), "arrow": pl.DataFrame(ROWS).to_arrow()}
    loaded = read(frames[form] if form in frames else saved(ROWS, form))
    assert loaded.documents.select("id", "year", "zip").rows() == [
        ("007", 1818, "01234"),
        ("8", 1900, "99999"),
    ]
    assert [loaded.text_of(1), loaded.text_of(2)] == [row["text"] for row in ROWS]
    assert loaded.sentences["start_char"].to_list() == [2, 15, 1]


@pytest.mark.parametrize(
    ("content", "lines"),
    [
        ('a,b\nx,"y\nz"\nv,w', [2, 4]),
        ('sep=;\r\na;b\r\nx;"y\nz"\r\n;\r\nv;w\r\n', [3, 6]),
        ('My survey, 2024;;\n\n; a ;b;\n;x;"y\nz";\n;v;w;\n', [4, 6]),
        ('\ufeffa\tb\rx\t"y\nz"\rv\tw\r', [2, 4]),
        ('a, b\nx, "y\nz"\nv, w', [2, 4]),
    ],
)
def test_saved_sheets_read_like_clean_ones(file, content, lines):
    table = read_table(file(content, "t.csv"))
    assert table.cells.to_dict(as_series=False) == {"a": ["x", "v"], "b": ["y\nz", "w"]}
    assert table.lines.to_list() == lines


def test_a_tsv_that_quotes_nothing_keeps_its_quotation_marks(file):
    table = read_table(file('n\ttext\n1\t"Stop," he said\n2\t"Go\n', "t.tsv"))
    assert table.column("TEXT").to_list() == ['"Stop," he said', '"Go']


def test_lines_do_not_depend_on_blocks():
    text = "a\r\nb\r\rc\u2028d\n\ne"
    for size in range(1, 6):
        blocks = [text[start : start + size] for start in range(0, len(text), size)]
        assert list(split_lines(blocks, "")) == ["a\r\n", "b\r", "\r", "c\u2028d\n", "\n", "e"]


@pytest.mark.parametrize(
    ("name", "content", "message"),
    [
        ("t.csv", 'n,text\n1,a\n2,"b\n3,c\n', "line 3 is never closed"),
        ("t.csv", "n,text\n1,a\n2,b, c\n", "line 3 has 3 cells"),
        ("t.csv", "n,text\n", "no rows"),
        ("t.csv", "n,text\n1,\n", "no text in the column 'text'"),
        ("t.csv", "n,question,answer\n1,a,b\n", "`text_column`: 'question', 'answer'"),
        ("t.jsonl", '{"text": "a"}\n\n{"text": \n', "line 3 is not valid JSON"),
        ("t.jsonl", '{"text": "a"}\n[1]\n', "line 2 is not an object"),
        ("t.jsonl", '[\n{"text": "a"}\n]', "name it .json"),
        ("t.jsonl", '{"text": "a"}\n{"text": "\\ud83d"}\n', "line 2 .* surrogate"),
        ("t.json", "[" * 1_000_000, "nested too deeply"),
        ("t.xlsx", "text", "not a valid XLSX"),
        ("t.parquet", "text", "not a Parquet"),
    ],
    ids=lambda value: value[:20],
)
def test_bad_tables_name_the_cause(read, file, name, content, message):
    with pytest.raises(LmsqlError, match=message) as raised:
        read(file(content, name))
    assert name in str(raised.value)


@pytest.mark.parametrize(
    ("limit", "name"),
    [
        ("sources.decoding.MAX_LINE_CHARACTERS", "jsonl"),
        ("tables.json_rows.MAX_JSON_CHARACTERS", "json"),
        ("tables.table.MAX_COLUMNS", "csv"),
        ("tables.workbooks.MAX_EXPANDED_BYTES", "xlsx"),
    ],
)
def test_input_past_a_limit_is_refused(saved, monkeypatch, limit, name):
    monkeypatch.setattr(f"lmsql.readers.{limit}", 3)
    with pytest.raises(LmsqlError, match=r"(more|longer) than"):
        read_table(saved(ROWS, name))


def test_columns_are_chosen_by_name_or_as_the_only_candidate(read, file):
    path = file("Key,Title,Body,ID\n01,T,Some words,x\n", "t.csv")
    assert read(path).documents.select("id", "title", "key").row(0) == ("x", "T", "01")
    assert read(path, id_column="key", text_column="BODY").documents["meta_id"][0] == "x"
    with pytest.raises(LmsqlError, match="It has 'Key', 'Title', 'Body', 'ID'"):
        read(path, text_column="words")


def test_rows_with_no_text_are_counted(read, saved, told):
    loaded = read(saved([{"text": "a b"}, {"text": None}, {"text": "c d"}], "jsonl"))
    assert loaded.documents["id"].to_list() == ["1", "3"]
    assert "Skipped 1 row with no text" in told.text


def test_types_hold_over_frames_batches_and_files(read, file, monkeypatch, shrink):
    monkeypatch.setattr("lmsql.readers.tables.records.BATCH_ROWS", 1)
    shrink(1 << 20, 1)
    header = "text;a;b;c;d;e\n"
    first = file(f"{header}word;1;1;1;2020-01-02;TRUE\nword;NA;2,5;2;;false\n", "1.csv")
    loaded = read(first, file(f"{header}word;3;3;x;;\n", "2.csv"))
    assert loaded.batches == 3
    assert loaded.documents.select(*"abcde").rows() == [
        (1, 1.0, "1", date(2020, 1, 2), True),
        (None, 2.5, "2", None, False),
        (3, 3.0, "x", None, None),
    ]


def test_nested_json_survives(read, saved):
    rows = [
        {"text": "a", "tags": [], "who": {"age": 3}, "odd": [1, "x"]},
        {"text": "b", "tags": ["p"], "who": {"name": "N"}, "odd": {}},
    ]
    assert read(saved(rows, "jsonl")).documents.select("tags", "who", "odd").rows() == [
        ([], {"age": 3, "name": None}, '[1, "x"]'),
        (["p"], {"age": None, "name": "N"}, "{}"),
    ]


def test_a_long_cell_is_read_in_pieces(read, saved, shrink):
    texts = ["Short.", " " + "Many words here.\n\n" * 20, "End."]
    shrink(32, 5)
    loaded = read(saved([{"text": text} for text in texts], "csv"))
    assert loaded.batches > 5
    assert [loaded.text_of(number) for number in (1, 2, 3)] == texts


def test_no_column_needs_quoting(read, file):
    keywords = [row[0] for row in duckdb.sql("from duckdb_keywords()").fetchall()]
    for name in map(column_name, [*keywords, "Year (AD)", "2020", "%", "Année"]):
        assert duckdb.sql(f'select {name} from (select 7 "{name}") where {name} = 7').fetchall()
    loaded = read(file("text,Source,A b,a-b,Group\nx,1,2,3,4\n", "t.csv"))
    assert loaded.documents.columns[-4:] == ["meta_source", "a_b", "a_b_2", "meta_group"]


@pytest.mark.parametrize(
    ("content", "expected"),
    [
        ("n;x\n1;1,5\n2;NA\n3;1.234,5\n", [1.5, None, 1234.5]),
        ('n,x\n1,"1,234.5"\n2,-2e1\n', [1234.5, -20]),
        ("n,x\n1,1.234\n", [1.234]),
        ("n,x\n1,１．５\n2,#DIV/0!\n", [1.5, None]),
        ("n;x\n1;1,234\n", [1.234]),
        ('n,x\n1,2\n2,"1,234"\n', [2, 1234]),
        ('n,x\n1,\n2,"1,234"\n', "line 3 .* thousands"),
        ("n;x\n1;980\n2;1.250\n", [980, 1250]),
        ("n;x\n1;1.234\n", "line 2 .* thousands"),
        ("n;x\n1;1,5\n2;2,5\n3;1.5\n", "line 4 .* another decimal mark"),
        ("n,x\n1,2\n\n2,two\n", "line 4 .*'two'"),
    ],
)
def test_numbers(file, content, expected):
    table = read_table(file(content, "t.csv"))
    if isinstance(expected, str):
        with pytest.raises(LmsqlError, match=expected):
            table.numbers("X")
    else:
        assert table.numbers("X").to_list() == expected


def test_parquet_types_that_polars_lacks_are_converted(read, tmp_path):
    noon = datetime(2020, 1, 31, 12, tzinfo=UTC)
    columns = [
        ("text", ["We go."]),
        ("id", [b"\xff\x01"]),
        ("title", [timedelta(days=1)]),
        ("^price$", pa.array([12], pa.decimal256(50, 2))),
        ("sent", pa.array([noon], pa.timestamp("s", "+05:30"))),
        ("sent", [2]),
    ]
    names, cells = zip(*columns, strict=True)
    pq.write_table(pa.table(list(cells), list(names)), tmp_path / "t.parquet")
    documents = read(tmp_path / "t.parquet").documents
    row = documents.select("id", "title", "price", "sent", "sent_2").row(0)
    assert row == ("ff01", "P1D", 12.0, noon, 2)


@pytest.mark.parametrize("name", ["t.xls", "t.ods"])
def test_another_kind_of_workbook_is_refused_with_a_remedy(read, file, name):
    with pytest.raises(LmsqlError, match=r"Save it as \.xlsx"):
        read(file("<table><tr><td>text</td></tr></table>", name))


def test_nested_types_widen_over_files(read, file):
    first = file('{"text": "a", "who": {"age": 0, "ok": false}, "odd": [0]}', "1.jsonl")
    second = file('{"text": "b", "who": {"age": 2.5, "tags": [""]}, "odd": [false]}', "2.jsonl")
    assert read(first, second).documents.select("who", "odd").rows() == [
        ({"age": 0.0, "ok": False, "tags": None}, "[0]"),
        ({"age": 2.5, "ok": None, "tags": [""]}, "[false]"),
    ]


def test_a_time_in_utc_is_a_timestamp_and_one_in_another_zone_is_text(read, saved):
    zones = ["Z", "+00:00", ".000000+0000", "+00", " UTC"]
    rows = [
        {"utc": f"2020-01-31T23:30:00{zone}", "local": "2020-01-31 23:30:00-05:00", "text": "Tea"}
        for zone in zones
    ]
    found = read(saved(rows, "csv")).documents.select("utc", "local").unique()
    assert found.rows() == [(datetime(2020, 1, 31, 23, 30), "2020-01-31 23:30:00-05:00")]
