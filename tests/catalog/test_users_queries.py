from contextlib import closing

import pytest

from lmsql import LmsqlError
from lmsql.catalog.on_demand import Shell
from lmsql.engine.session import Session

KEEPS_ORDER = "current_setting('preserve_insertion_order')"


def test_only_users_sql_keeps_the_order_of_rows(tea):
    assert tea.sql(f"select {KEEPS_ORDER}").item()
    assert tea.subset("tea", "all", where=KEEPS_ORDER)["sentences"].item() == 3
    with closing(Session(tea.path, tea.limits)) as session:
        assert Shell(session).run(f"select {KEEPS_ORDER}").item()
        assert session.duckdb.connection.sql(f"select {KEEPS_ORDER}").fetchall() == [(False,)]


@pytest.mark.slow
def test_an_offset_gives_the_same_row_each_time(db, lines):
    lines("many", "a\n" * 400_000)
    query = "select sentence from sentences limit 1 offset 300000"
    assert {db.sql(query).item() for _ in range(5)} == {300_001}


def test_a_failed_transaction_can_be_rolled_back(tea):
    with closing(Session(tea.path, tea.limits)) as session:
        shell = Shell(session)
        with pytest.raises(LmsqlError):
            shell.run("begin; select error('no')")
        assert shell.run("rollback; select count(*) from sentences").item() == 3


@pytest.mark.parametrize(
    ("condition", "hint"),
    [
        ("corpus = 'tea:train'", "use ngrams('tea:train', 2)"),
        ("'Tea' = b.corpus", "Did you mean 'tea'?"),
        ("corpus in ('tea', 'teas') and false", "Did you mean 'tea'?"),
        ("corpus = $name", "No corpus is named 'coffee'. `db.list()`"),
    ],
)
def test_a_filter_on_no_corpus_gets_a_hint(tea, caplog, condition, hint):
    assert tea.sql(f"from bigrams b where {condition}", {"name": "coffee"}).is_empty()
    assert hint in caplog.text


@pytest.mark.parametrize(
    "query",
    [
        "from bigrams where corpus = 'tea' and w1 = 'tea:train'",
        "from (select 'x' as corpus) where corpus = 'x'",
    ],
)
def test_other_filters_get_no_hint(tea, caplog, query):
    tea.sql(query)
    assert "No corpus" not in caplog.text


def test_a_corpus_that_is_named_as_a_table_leads_to_its_rows(tea):
    with pytest.raises(LmsqlError, match="'tea' is a corpus") as refusal:
        tea.sql("from Tea")
    assert tea.sql(str(refusal.value).partition("Write: ")[2]).height == 1
