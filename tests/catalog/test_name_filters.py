from contextlib import closing

import duckdb
import polars as pl
import pytest

from lmsql.catalog.name_filters import NameFilters
from lmsql.catalog.on_demand import Shell
from lmsql.core.errors import LmsqlError
from lmsql.engine.session import Session
from lmsql.storage.store import Store

ALL = None
QUERIES = {
    "from tokens where corpus = 'a'": {"a"},
    "from Tokens t where word <> '' and t.corpus in ('a', $name)": {"a", "b"},
    "from tokens where corpus = 'a' union all from tokens where corpus = 'b'": {"a", "b"},
    "from tokens join parts using (corpus, sentence) where corpus = 'a'": {"a"},
    "from sentences s left join tokens using (corpus, sentence) where s.corpus = 'a'": {"a"},
    "from tokens join (select 'x' as word) using (word) where corpus = 'a'": {"a"},
    "from tokens where corpus = 'a' or word = 'x'": ALL,
    "from tokens where not corpus = 'a'": ALL,
    "from tokens where corpus in ('a', word)": ALL,
    "from tokens where corpus = 'a' and word in (select word from tokens)": ALL,
    "from tokens x join tokens y using (word) where x.corpus = 'a'": ALL,
    "from unigrams u anti join tokens t on t.word > u.word where corpus = 'a'": ALL,
    "from tokens positional join (select 1) where corpus = 'a'": ALL,
    "from (from tokens limit 3) where corpus = 'a'": ALL,
    "from tokens t(other, corpus) where corpus = '1'": ALL,
    "from tokens where corpus = 'a' using sample 100": ALL,
    "create view mine as from tokens where corpus = 'a'": ALL,
}


@pytest.fixture
def three(db, lines):
    for name, text in {"a": "x y", "b": "y z", "c": "z x"}.items():
        lines(name, text)
    return db


@pytest.mark.parametrize(("query", "corpora"), QUERIES.items())
def test_a_view_is_narrowed_only_where_no_other_row_can_matter(query, corpora):
    with duckdb.connect() as connection:
        assert (
            NameFilters(connection, query, {"name": "b"}).names_read("tokens", "corpus") == corpora
        )


@pytest.mark.slow
def test_a_narrowed_view_gives_the_same_rows(three):
    for query in filter(QUERIES.get, QUERIES):
        whole = three.sql(f"from tokens, sentences, parts limit 0; {query}", {"name": "b"})
        assert sorted(three.sql(query, {"name": "b"}).rows()) == sorted(whole.rows())


def test_a_query_on_one_corpus_lemmatizes_no_other(three):
    assert three.sql("select lemma from tokens where corpus = 'b'").height == 2
    with closing(Store(three.path)) as store:
        assert [each.name for each in store.manifest.corpora if "lemmas" in each.derived] == ["b"]


def test_all_lemmas_are_stored_in_one_commit(three, monkeypatch):
    commits, commit = [], Store.commit
    monkeypatch.setattr(Store, "commit", lambda *given: commits.append(commit(*given)))
    for _ in range(2):
        assert three.sql("select lemma from tokens").height == 6
    assert len(commits) == 1


def test_a_view_widens_for_later_queries_and_never_narrows(three):
    with closing(Session(three.path, three.limits)) as session:
        shell = Shell(session)
        for name in "ab":
            assert shell.run(f"from unigrams where corpus = '{name}'").height == 2
        shell.run("create view mine as from unigrams")
        shell.run("from unigrams where corpus = 'a'")
        assert shell.run("from mine").height == 6


def test_documents_keep_the_columns_of_other_corpora(three):
    three.add("rated", pl.DataFrame({"text": ["Good."], "stars": [5]}))
    assert three.sql("select stars from documents where corpus = 'a'").rows() == [(None,)]


def test_a_column_keeps_its_type_beside_a_corpus_that_has_it_as_text(db, file, caplog):
    db.add("dated", file("text,date,pages\nTea.,1901-02-03,9\nSoup.,1950-01-01,10\n", "a.csv"))
    query = "select max(year(date)), max(pages) from documents where corpus = 'dated'"
    assert db.sql(query).rows() == [(1950, 10)]
    db.add("vague", file("text,date,pages\nMilk.,spring,few\n", "b.csv"))
    assert db.sql(query).rows() == [(1950, 10)]
    assert "across corpora" not in caplog.text
    assert set(db.sql("select date from documents")["date"]) == {
        "1901-02-03",
        "1950-01-01",
        "spring",
    }
    assert "'date' is a date in 'dated' and a text in 'vague'" in caplog.text
    assert db.sql(f"from documents; {query}").rows() == [(1950, 10)]
    narrow = "from documents where corpus = 'dated'"
    assert db.sql(f"create view mine as from documents; {narrow}; from mine").height == 3


@pytest.fixture
def menus(db):
    db.add("mine", pl.DataFrame({"text": ["tea", "soup", "café au lait"]}))
    db.add("other", pl.DataFrame({"text": ["soup", "tea", "tea with a lot of milk"]}))
    return db


@pytest.mark.parametrize(
    ("where", "documents"),
    [
        ("document in (select document from tokens where word = 'tea')", [1]),
        (
            """'é' > '' and document in (select #2 from main."Tokens" where word = 'tea')""",
            [1],
        ),
        ("length(text) = (select max(length(documents.text)) from documents)", [3]),
        ("exists (from tokens t where t.document = documents.document and word = 'soup')", [2]),
        ("document in (with tokens as (select 2 as n) select n from tokens)", [2]),
        (
            "document in (with tokens as (from tokens where word = 'tea') select #2 from tokens)",
            [1],
        ),
        ("text not in (select text from documents where corpus = 'other')", [3]),
        ("text not in (select text from documents where not corpus = 'mine')", [3]),
        (
            "text in (select text from documents where corpus = 'other') "
            "and document in (select document from tokens where word = 'tea')",
            [1],
        ),
    ],
)
def test_a_subquery_of_a_subset_sees_its_own_corpus_unless_it_picks_another(
    menus, where, documents
):
    menus.subset("mine", "picked", where=where)
    assert menus.sql("select sentence from parts order by 1")["sentence"].to_list() == documents


@pytest.mark.parametrize(
    "rows", ["(from tokens) b where b.corpus", "tokens a join tokens b using (word) where b.corpus"]
)
def test_a_subquery_that_leaves_its_corpus_in_doubt_is_refused(menus, rows):
    with pytest.raises(LmsqlError, match="unclear in which"):
        menus.subset(
            "mine", "picked", where=f"document in (select b.document from {rows} = 'other')"
        )
