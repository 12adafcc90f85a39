"""Every value reaches DuckDB as itself, and every relation as one statement."""

import math

import duckdb
import polars as pl
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from lmsql import UsageError
from lmsql.engine.relations import Files, Sql, identifier, numbered, relation, stacked, values
from lmsql.engine.render import literal, statement

ENGINE = duckdb.connect()


def rows(relation):
    return ENGINE.sql(statement(relation)).fetchall()


@settings(deadline=None, derandomize=True)
@given(
    st.text()
    | st.floats(allow_nan=False)
    | st.integers(-(2**63), 2**63)
    | st.booleans()
    | st.none()
)
def test_a_value_comes_back_as_itself(value):
    ((found,),) = ENGINE.sql(f"select {literal(value)}").fetchall()
    assert (found, type(found)) == (value, type(value))


def test_nan_has_a_spelling():
    assert math.isnan(ENGINE.sql(f"select {literal(math.nan)}").fetchall()[0][0])


@pytest.mark.parametrize("text", ["'; drop table x; --", "{{ 1 + 1 }}", "a\n  b\n", "\0", "\u2028"])
def test_text_is_neither_sql_nor_template_and_is_not_indented(text):
    inner = values("words", {"word": "varchar"}, [[text]])
    assert rows(numbered(inner, "word", "place")) == [(text, 1)]


def test_undecodable_text_and_unknown_types_are_refused():
    with pytest.raises(UsageError, match="not valid UTF-8"):
        literal("caf\udce9")
    with pytest.raises(TypeError):
        literal({"a": 1})


def test_only_sql_is_taken_as_it_stands():
    assert literal([Sql("a + 1"), "a + 1"]) == "a + 1, 'a + 1'"
    assert ENGINE.sql("select 1 as " + identifier('a" b')).columns == ['a" b']


@pytest.mark.parametrize("folder", ["it's", "a[b]*", "year=2020"])
def test_a_path_is_no_pattern_and_no_column(tmp_path, folder):
    for name, number in ((folder, 1), ("ab", 2)):
        (tmp_path / name).mkdir()
        pl.DataFrame({"n": [number]}).write_parquet(tmp_path / name / "t.parquet")
    assert rows(relation("engine/stored", files=Files([tmp_path / folder / "t.parquet"]))) == [(1,)]


def test_a_shared_step_is_written_once_and_namesakes_stay_apart():
    one, two = (values("numbers", {"n": "integer"}, [[n]]) for n in (1, 2))
    both = stacked("both", [one, two, one], "n")
    assert rows(both) == [(1,), (1,), (2,)]
    assert statement(both).count("sql/engine/values.sql") == 2


def test_a_table_of_no_rows_keeps_its_columns():
    empty = ENGINE.sql(statement(values("none", {"a": "bigint", "b": "varchar"}, []))).pl()
    assert (empty.height, empty.schema) == (0, {"a": pl.Int64, "b": pl.String})
