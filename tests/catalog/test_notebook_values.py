"""The values and frames that a notebook has at hand, and how it shows an error."""

from datetime import datetime

import numpy as np
import polars as pl
import pyarrow as pa
import pyarrow.parquet as pq
import pytest

from lmsql import LmsqlError


@pytest.fixture
def pd():
    return pytest.importorskip("pandas")


@pytest.fixture(params=["add", "tables"])
def selected(request, db):
    """Columns of a frame, as a corpus has them or as a query reads them."""

    def select(columns, frame):
        if request.param == "tables":
            return db.sql(f"select {columns} from mine", tables={"mine": frame}).rows()
        db.add("mine", frame, text_column="text")
        return db.sql(f"select {columns} from documents order by document").rows()

    return select


@pytest.mark.parametrize(
    ("value", "plain"),
    [
        (np.int32(3), 3),
        (np.bool_(True), True),
        ([np.int64(3)], [3]),
        ({"tea"}, ["tea"]),
        (pl.Series(["tea", None]), ["tea", None]),
        (np.array([3, 4]), [3, 4]),
    ],
)
def test_a_parameter_may_come_from_a_frame(db, value, plain):
    assert db.sql("select $value", {"value": value}).rows() == [(plain,)]
    db.sql("select $value as value", {"value": value}, save="kept")
    assert db.sql("from kept").rows() == [(plain,)]


def test_a_parameter_may_be_a_column_of_pandas(db, pd):
    words = pd.Series(["tea", "soup", "tea"])
    found = db.sql("select $all, $each", {"all": words, "each": words.unique()})
    assert found.rows() == [(["tea", "soup", "tea"], ["tea", "soup"])]


def test_an_index_of_pandas_is_kept_as_columns(pd, selected):
    frame = pd.DataFrame({"day": [datetime(2020, 1, 31)], "author": ["Ann"], "text": ["Tea"]})
    indexed = frame.set_index(["day", "author"])
    assert selected("day, author", indexed) == [(datetime(2020, 1, 31), "Ann")]
    assert list(indexed.columns) == ["text"]


def test_an_index_without_a_name_is_kept_unless_it_numbers_the_rows(db, pd):
    for index, row in [([7], ("Tea",)), (["first"], ("Tea", "first"))]:
        frame = pd.DataFrame({"text": ["Tea"]}, index=index)
        assert db.sql("from mine", tables={"mine": frame}).rows() == [row]


def test_periods_ranges_and_mixed_cells_are_text(pd, selected):
    frame = pd.DataFrame(
        {
            "month": pd.PeriodIndex(["2022-02", None], freq="M"),
            "band": pd.cut([1, 7], [0, 5, 10]),
            "text": ["Tea", 42],
            "tags": [["a"], ["b", "c"]],
        }
    )
    assert selected("month, band, text, tags", frame) == [
        ("2022-02", "(0, 5]", "Tea", ["a"]),
        (None, "(5, 10]", "42", ["b", "c"]),
    ]
    assert frame["text"].tolist() == ["Tea", 42]


def test_periods_in_a_parquet_file_of_pandas_are_text(db, tmp_path):
    numbers = {"Y-DEC": 52, "Q-DEC": 208, "M": 625, "W-SUN": 2719, "D": 19025}
    fields = [pa.field("text", pa.string())]
    for frequency in numbers:
        noted = {"name": "pandas.period", "metadata": f'{{"freq": "{frequency}"}}'}
        noted = {f"ARROW:extension:{key}": value for key, value in noted.items()}
        fields.append(pa.field(frequency[0], pa.int64(), metadata=noted))
    columns = [["Tea", "Soup"], *([number, None] for number in numbers.values())]
    pq.write_table(pa.table(columns, schema=pa.schema(fields)), tmp_path / "mine.parquet")
    db.add("mine", tmp_path / "mine.parquet")
    assert db.sql("select y, q, m, w, d from documents order by document").rows() == [
        ("2022", "2022Q1", "2022-02", "2022-01-31/2022-02-06", "2022-02-02"),
        (None,) * 5,
    ]


def test_a_notebook_shows_the_callers_line_and_the_message(db, monkeypatch):
    def cell():
        db.sql("from nowhere")

    with pytest.raises(LmsqlError) as failure:
        cell()
    monkeypatch.delenv("LMSQL_DEBUG", raising=False)
    shown = failure.value._render_traceback_()
    assert shown[1].strip() == 'db.sql("from nowhere")'
    assert shown[2:] == [f"LmsqlError: {failure.value}"]
    monkeypatch.setenv("LMSQL_DEBUG", "1")
    assert "on_demand.py" in "".join(failure.value._render_traceback_())
