import shutil

import duckdb
import polars as pl
import pytest

import lmsql
from lmsql import LmsqlError, UsageError
from lmsql.catalog import saved
from lmsql.catalog.on_demand import Shell
from lmsql.engine.relations import values
from lmsql.web.screens import page_of
from lmsql.web.served import Served
from lmsql.web.views import View

COMMON = "select word, count from unigrams where corpus = 'tea' and count > 1 order by word"
ROWS = [("like", 2), ("tea", 2), ("we", 3)]


@pytest.fixture
def kept(tea):
    tea.sql(COMMON, save="common")
    tea.sql(COMMON, save="live", view=True)
    return tea


def test_a_table_keeps_its_rows_and_a_view_follows_the_corpus(kept, lines):
    assert kept.sql("from common").rows() == kept.sql("from LIVE").rows() == ROWS
    lines("tea", "soup soup\n")
    assert kept.sql("from common").rows() == ROWS
    assert kept.sql("from live").rows() == [("soup", 2)]


def test_list_show_check_and_drop_know_them(kept):
    listed = kept.list()["name", "kind", "rows"].rows()
    assert listed[1:] == [("common", "table", 3), ("live", "view", None)]
    assert kept.show("live")["query", "needs"].row(0) == (COMMON, "tea")
    assert kept.check()["name", "status"].rows()[1:] == [("common", "ok"), ("live", "ok")]
    assert {"common", "live"} <= set(kept.sql("show tables")["name"])
    assert kept.drop("common").row(0) == ("common", "table")
    assert not list(kept.path.rglob("rows-*"))


def test_they_move_with_the_warehouse(kept, tmp_path):
    moved = lmsql.connect(shutil.move(kept.path, tmp_path / "elsewhere"))
    assert moved.sql("from common natural join live order by 1").rows() == ROWS


def test_a_table_keeps_its_types_and_its_order(db):
    query = """select sum(2 ** 60)::hugeint + 1 as big, [1::hugeint] as sums, interval 1 day as gap,
        'a'::enum('b', 'a') as kind, [1, 2]::int[2] as pair, 1 as x, 2 as x"""
    db.sql(query, save="odd")
    assert db.sql("describe odd").rows() == db.sql(f"describe from ({query})").rows()
    assert db.sql("select big from odd").item() == 2**60 + 1
    db.sql("select range from range(300000) order by range desc", save="my-numbers")
    assert db.sql('from "my-numbers"')["range"].is_sorted(descending=True)


def test_parameters_are_written_into_a_view(tea):
    query = "select word, $n - 1 as n, '$word' as w from unigrams where word in ($word, $other)"
    tea.sql(query, {"word": "tea", "other": "it's", "n": -2}, save="one", view=True)
    assert tea.sql("from one").rows() == [("tea", -3, "$word")]


@pytest.mark.parametrize("name", ["tokens", "Ngrams", "duckdb_tables", "tea", "COMMON", "a b", ""])
def test_a_taken_or_built_in_name_is_refused(kept, name):
    with pytest.raises(LmsqlError, match=r"built-in|already exists|cannot be a name"):
        kept.sql("select 1", save=name)


def test_replace_takes_only_a_saved_name(kept, file):
    kept.sql("from common limit 1", save="common", replace=True)
    assert kept.sql("from common").rows() == ROWS[:1]
    with pytest.raises(LmsqlError, match="corpus named 'tea'"):
        kept.sql("select 1", save="tea", replace=True)
    with pytest.raises(LmsqlError, match="saved view named 'live'"):
        kept.add("live", file("Tea."), replace=True)
    with pytest.raises(LmsqlError, match="saved table, which only SQL reads"):
        kept.ngrams("common")


@pytest.mark.parametrize(
    ("query", "cause"),
    [
        ("from above", "would read itself"),
        ("select 1; select 2", "one query"),
        ("create table t as select 1", "plain `select`"),
        ("select nothing from unigrams", "nothing"),
        ("from 'https://me:secret@localhost/a.csv'", "credentials"),
    ],
)
def test_a_view_that_could_not_work_is_refused(kept, query, cause):
    kept.sql("from live", save="above", view=True)
    with pytest.raises(LmsqlError, match=cause):
        kept.sql(query, save="live", view=True, replace=True)
    assert kept.sql("from above").rows() == ROWS


def test_a_view_without_what_it_needs_fails_alone(kept, caplog):
    kept.train("model", "tea", order=1, smoothing="mle")
    kept.sql("from probabilities('model')", save="inner_view", view=True)
    kept.sql("from inner_view", save="outer_view", view=True)
    kept.drop("model")
    assert "'outer_view' needs 'model'" in caplog.text
    assert "'live'" not in caplog.text
    with pytest.raises(
        LmsqlError, match=r"'outer_view' fails.*'inner_view'.*no model named 'model'"
    ):
        kept.sql("from outer_view")
    assert kept.sql("with inner_view as (select 1) from inner_view").item() == 1
    assert "live" in kept.sql("show tables")["name"]
    kept.train("model", "tea", order=1, smoothing="mle")
    assert kept.sql("from outer_view").height


def test_a_view_and_its_reader_may_want_different_corpora(kept, lines):
    lines("soup", "soup soup soup\n")
    query = "select count from unigrams where corpus = 'soup' union all select count(*) from live"
    assert kept.sql(query)["count"].to_list() == [3, 3]


def test_a_damaged_table_is_named(kept):
    next(kept.path.rglob("rows-*")).write_bytes(b"PAR1")
    assert kept.check().filter(status="damaged")["name"].to_list() == ["common"]
    with pytest.raises(LmsqlError, match="'common' is damaged"):
        kept.sql("from common")
    assert kept.sql("from live").rows() == ROWS


def test_a_table_of_the_call_hides_a_saved_one(kept):
    assert kept.sql("from common; create temp table common as select 7; from common").item() == 7
    assert kept.sql("from common", tables={"common": pl.DataFrame({"a": [8]})}).item() == 8


@pytest.mark.parametrize(
    ("script", "said"),
    [
        ("create view v as select 1", "--save NAME"),
        ("-- note\nCREATE OR REPLACE TABLE t AS select 1; from t", "--save NAME"),
        ("create temp table t as select 1", "--save NAME"),
        ("drop view live", "lmsql drop live"),
        ("create temp table t as select 1; from t", ""),
        ("select 'create view v'", ""),
    ],
)
def test_what_will_not_last_gets_a_warning(kept, cli, script, said):
    ran = cli("sql", "--", script)
    assert ran.code == 0
    assert said in ran.err
    assert bool(ran.err) == bool(said)


def test_a_query_on_standard_input_is_saved(tea, cli):
    assert cli("sql", "-", "--save", "common", stdin=COMMON).code == 0
    assert tea.sql("from common").rows() == ROWS


def test_the_shell_follows_them(kept):
    with kept._session() as session:
        shell = Shell(session)
        shell.run("create view mine as from common")
        kept.sql("select 'soup' as word, 9 as count", save="common", replace=True)
        assert shell.run("from mine").item(0, 0) == "soup"
        assert ("live", "saved view") in shell.tables()["name", "kind"].rows()
        assert shell.describe("live")["column"].to_list() == ["word", "count"]
        kept.drop("live")
        with pytest.raises(LmsqlError, match="live"):
            shell.run("from live")


@pytest.mark.parametrize("reader", ["'{}'", "read_csv('{}')"])
def test_the_console_reads_only_the_warehouse_through_a_view(kept, file, reader):
    path = file("a\nprivate\n", "own.csv")
    kept.sql(f"from {reader.format(path)}", save="own", view=True)
    kept.sql("from own", save="through", view=True)
    assert kept.sql("from through").item() == "private"
    served = Served(kept.path, kept.limits)
    assert served.sql("from common natural join live order by 1").rows() == ROWS
    with pytest.raises(LmsqlError):
        served.sql("from through")


def test_an_output_does_not_replace_a_file_that_a_view_reads(db, file):
    path = file("a\n1\n", "own.csv")
    db.sql(f"from '{path}'", save="own", view=True)
    with pytest.raises(UsageError, match="input"):
        db.sql("from own", output=path)
    with pytest.raises(UsageError, match="input"):
        db.sql(f"copy own to '{path}'")


def test_a_catalog_file_has_them(kept, tmp_path):
    kept.sql("select 1 as a", save="gone")
    kept.sql("from gone", save="broken", view=True)
    kept.sql("from live join ngrams('tea', 1) on ngram = word", save="above", view=True)
    kept.catalog(path := tmp_path / "books.duckdb")
    kept.drop("gone")
    with duckdb.connect(path) as connection, pytest.raises(duckdb.Error, match="has changed"):
        connection.sql("from common").fetchall()
    kept.catalog(path)
    with duckdb.connect(path) as connection:
        assert connection.sql("from common").fetchall() == ROWS
        assert len(connection.sql("from above").fetchall()) == 3
        assert ("gone",) not in connection.sql("show tables").fetchall()
        with pytest.raises(duckdb.Error, match="'broken' fails"):
            connection.sql("select count(*) from broken").fetchall()


def test_a_command_saves_several_tables_at_once(db):
    tables = {"a": values("rows", {"x": "bigint"}, [[1]]), "b": pl.DataFrame({"y": ["two"]})}
    with db._session() as session:
        saved.save_tables(session, tables, replace=False)
    assert db.sql("from a, b").rows() == [(1, "two")]


@pytest.mark.parametrize("change", ["insert into common from live", "delete from common"])
def test_sql_cannot_change_them(kept, change):
    with pytest.raises(LmsqlError, match="cannot change"):
        kept.sql(change)


def test_sql_points_to_the_command_that_drops_them(kept):
    with pytest.raises(LmsqlError, match=r'db.drop\("common"\)'):
        kept.sql("drop table common")


def test_the_workbench_lists_them(kept):
    view = View(Served(kept.path, kept.limits), "sql", {})
    assert [each.name for each in page_of(view).context["saved"]] == ["common", "live"]
    stored = page_of(View(view.db, "texts", {})).panel("stored")
    assert stored.links({"name": "live", "kind": "view"})["name"].startswith("/sql?q=select")
