"""A database lasts from call to call, and nothing of one call reaches the next."""

from concurrent.futures import ThreadPoolExecutor

import duckdb
import pytest

import lmsql
from lmsql import LmsqlError


def test_small_calls_start_no_engine(tea, monkeypatch):
    tea.train("model", "tea")
    monkeypatch.delattr(duckdb, "connect")
    for _ in range(3):
        assert tea.ngrams("tea", top=1)["ngram"].item() == "we"
        assert tea.predict("model", after="we", top=1)["word"].item() == "like"
        assert tea.sql("select count(*) from tokens").item() == 14


def test_what_a_query_defines_or_sets_is_gone_by_the_next(tea):
    default = tea.sql("select current_setting('default_order')").item()
    tea.sql(
        "set global default_order = 'desc'; create table mine as select 1; attach ':memory:' as db"
    )
    tea.split("tea")
    assert tea.sql("select current_setting('default_order')").item() == default
    assert tea.sql("select count(*) from duckdb_tables()").item() == 0
    assert tea.sql("select current_database()").item() == "memory"
    with pytest.raises(LmsqlError, match="does not exist"):
        tea.sql("from mine")


def test_it_holds_no_lease_and_sees_each_change(tea, file, tmp_path):
    assert tea.sql("select count(*) from sentences").item() == 3
    assert not list((tea.path / "work").glob("lmsql-*"))
    lmsql.connect(tea.path).add("tea", file("Just one."), replace=True)
    assert tea.sql("select count(*) from sentences").item() == 1
    assert lmsql.connect(tmp_path / "other").sql("select count(*) from sentences").item() == 0


def test_each_warehouse_keeps_its_own_limits(tea):
    setting = "select current_setting('threads')"
    for threads in (1, 3, 1):
        assert lmsql.connect(tea.path, threads=threads).sql(setting).item() == threads


def test_threads_share_a_warehouse(tea):
    with ThreadPoolExecutor(6) as pool:
        found = pool.map(lambda n: tea.ngrams("tea", n % 3 + 1, top=0)["count"].sum(), range(12))
    assert list(found) == [14, 11, 8] * 4


def test_a_small_result_is_remembered_until_its_text_changes(tea, file, monkeypatch):
    first = tea.ngrams("tea", top=1)
    first[0, "count"] = 99
    with monkeypatch.context() as patch:
        patch.setattr("lmsql.engine.duck._frame_of", lambda *_: pytest.fail("It ran again."))
        assert tea.ngrams("tea", top=1)["count"].item() == 3
    tea.add("tea", file("we we"), append=True)
    assert tea.ngrams("tea", top=1)["count"].item() == 5
