from contextlib import closing

import duckdb
import polars as pl
import pytest

from lmsql.catalog.name_filters import NameFilters
from lmsql.engine.session import Session
from lmsql.library.shell import Shell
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
        assert [each.name for each in store.manifest.corpora if "lemmas" in each.tables] == ["b"]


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
