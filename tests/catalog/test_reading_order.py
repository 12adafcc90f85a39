"""The views give a table's rows in a table's order, and work out only the columns that are read."""

from contextlib import closing

import duckdb
import polars as pl
import pytest

from lmsql.catalog.name_filters import NameFilters
from lmsql.corpus.derived import segments, words
from lmsql.storage.store import Store
from lmsql.web.served import Served

PAGES = {
    "text": ["“Zebras ran,” said the Ant. The ants were running.", "Ran, the ant. “No!”", "Ants."],
    "author": ["b", "a", None],
}
ALL = {"lemma", "stem", "is_speech"}


def stored(db):
    with closing(Store(db.path)) as store:
        return {corpus.name: corpus.derived for corpus in store.manifest.corpora}


@pytest.fixture
def ants(db):
    db.add("ants", pl.DataFrame(PAGES))
    return db


@pytest.fixture
def as_if_large(monkeypatch):
    def start():
        monkeypatch.setattr(segments, "FEWEST_TOKENS", 0)
        monkeypatch.setattr(segments, "SEGMENT_TOKENS", 14)
        monkeypatch.setattr(words, "_ROWS_A_GROUP", 5)

    return start


@pytest.mark.parametrize(
    ("query", "columns"),
    [
        ("select count(*), 2 * position from tokens where word = 'stem' group by all", set()),
        ("select * from (select word from tokens)", set()),
        ("select d.*, d.lemma from tokens join d using (document)", set()),
        ("describe tokens", set()),
        ("copy (select Lemma from tokens) to 'a.csv'", {"lemma"}),
        ("create table a as select t.stem.upper() from tokens t", {"stem"}),
        ("select 1 from tokens join mine using (stem)", {"stem"}),
        ("select * exclude (is_speech) from tokens", {"lemma", "stem"}),
        ("from tokens", ALL),
        ("summarize tokens", ALL),
        ("select t from tokens t", ALL),
        ("select #7 from tokens", ALL),
        ("select max(columns('l.*')) from tokens", ALL),
        ("select 1 from tokens natural join mine", ALL),
        ("select g from tokens t(a, b, c, d, e, f, g)", ALL),
        ("pivot tokens on word in ('a')", ALL),
    ],
)
def test_the_columns_that_a_statement_may_read(query, columns):
    with duckdb.connect() as connection:
        assert NameFilters(connection, query, None).columns_read("tokens", ALL) == columns


def test_a_column_that_was_not_seen_is_never_null(ants, monkeypatch):
    monkeypatch.setattr(NameFilters, "columns_read", lambda *_: set())
    with pytest.raises(Exception, match="Name the column lemma"):
        ants.sql("select lemma from tokens")


def test_spelled_out_tokens_are_the_joined_ones_in_reading_order(ants, file, as_if_large):
    ants.add("tagged", file("1\tAnts\tformica\tNOUN\tNNS\t_\t0\troot\t_\t_\n\n", "a.conllu"))
    ants.add("tagged", file("Bees hum."), append=True)
    ants.add("twin", pl.DataFrame(PAGES))
    ants.add("twin2", pl.DataFrame(PAGES))
    joined = ants.sql("from tokens")
    assert joined.equals(joined.sort("corpus", "sentence", "position"))
    assert joined.filter(form="Ants")["lemma"].to_list()[:2] == ["ant", "formica"]
    assert all("words" not in tables for tables in stored(ants).values())
    as_if_large()
    assert ants.sql("from tokens").equals(joined)
    assert len(stored(ants)["ants"]["words"]) > 1


def test_the_table_gains_columns_as_they_are_read_and_follows_an_append(ants, as_if_large):
    as_if_large()
    assert ants.sql("select form from tokens").to_series()[1:3].to_list() == ["Zebras", "ran"]
    assert set(stored(ants)["ants"]) == {"words"}
    assert ants.sql("select count(*) from tokens where lemma = 'run'").item() == 3
    assert set(stored(ants)["ants"]) == {"words", "lemmas"}
    before = stored(ants)
    ants.sql("select word from tokens")
    assert stored(ants) == before
    ants.add("ants", pl.DataFrame({"text": ["“Geese.”"]}), append=True)
    query = "select lemma, is_speech from tokens where document = 4 and not is_punctuation"
    assert ants.sql(query).rows() == [("goose", True)]


def test_many_small_corpora_are_spelled_out_in_one_commit(db, lines, monkeypatch):
    for name in "abcde":
        lines(name, f"{name} x")
    monkeypatch.setattr(segments, "FEWEST_TOKENS", 10)
    commits, commit = [], Store.commit
    monkeypatch.setattr(Store, "commit", lambda *given: commits.append(commit(*given)))
    query = "select corpus, word from tokens where position = 1"
    for _ in range(2):
        assert db.sql(query).rows() == [(name, name) for name in "abcde"]
    assert len(commits) == 1


def test_documents_read_no_sentence_unless_their_text_is_asked_for(ants):
    assert ants.sql("select text from documents")["text"].to_list() == PAGES["text"]
    next(ants.path.glob("data/*/sentences-*")).unlink()
    assert ants.sql("select author from documents")["author"].to_list() == PAGES["author"]


@pytest.mark.parametrize("n", [1, 2, 3])
@pytest.mark.parametrize("is_large", [False, True])
def test_groups_of_ngrams_sum_to_the_whole(ants, as_if_large, n, is_large):
    if is_large:
        as_if_large()
    call = f"ngrams('ants', {n}, punctuation := 'keep'"
    summed = f"select ngram, sum(count) from {call}, group_by := 'author') group by 1 order by 1"
    assert (
        ants.sql(summed).rows() == ants.sql(f"select ngram, count from {call}) order by 1").rows()
    )
    query = "select label, count from ngrams('ants', group_by := 'author') where ngram = 'ants'"
    assert ants.sql(f"{query} order by 1").rows() == [("b", 1), (None, 1)]


def test_macros_name_their_corpus_so_that_they_join(ants):
    ants.add("twin", pl.DataFrame(PAGES))
    ants.train("model", "twin")
    for call in ("matches('ANTS', 'ran')", "score('model', 'ants')", "overlap('ants', 'twin', 2)"):
        rows = ants.sql(f"from {call}")
        assert (rows.columns[-1], set(rows["corpus"])) == ("corpus", {"ants"})


def test_the_console_builds_derived_tables(ants, as_if_large):
    as_if_large()
    query = "select count(*) from tokens, bigrams where is_speech and w1 = 'zebras'"
    assert Served(ants.path, ants.limits).sql(query).item() == 9
    assert {"words", "pairs", "speech"} <= set(stored(ants)["ants"])


def test_a_catalog_outlives_new_derived_tables_and_explains_dropped_ones(
    ants, as_if_large, tmp_path
):
    sources = [
        "tokens",
        "bigrams order by all",
        "ngrams('ants', 2, group_by := 'author') order by all",
    ]
    expected = [ants.sql(f"from {source}").rows() for source in sources]
    ants.train("model", "ants")
    as_if_large()
    ants.catalog(tmp_path / "ants.duckdb")
    ants.ngrams("ants@speech", 2, punctuation="drop")
    ants.index("ants")
    ants.index("model")
    with duckdb.connect(tmp_path / "ants.duckdb") as plain:
        assert [plain.sql(f"from {source}").fetchall() for source in sources] == expected
        ants.index("ants", drop=True)
        for source in sources:
            with pytest.raises(duckdb.Error, match="write the catalog again"):
                plain.sql(f"from {source}").fetchall()


@pytest.mark.parametrize(
    ("query", "rows"),
    [
        ("from tokens limit 5", 5),
        ("select word from tokens where corpus = 'a' limit 5 offset 2", 7),
        ("from tokens limit 5%", None),
        ("from tokens limit 5 percent", None),
        ("from tokens offset 5", None),
        ("from tokens limit 2 + 3", None),
        ("from tokens order by word limit 5", None),
        ("from tokens where word = 'a' limit 5", None),
        ("from tokens where corpus in ('a', 'b') limit 5", None),
        ("from tokens using sample 9 limit 5", None),
        ("select distinct word from tokens limit 5", None),
        ("select word from tokens group by all limit 5", None),
        ("select word from tokens group by word limit 5", None),
        ("select * replace (count(*) over () as word) from tokens limit 5", None),
        ("from tokens, mine limit 5", None),
    ],
)
def test_a_plain_look_reads_only_the_first_rows(query, rows):
    with duckdb.connect() as connection:
        assert NameFilters(connection, query, None).rows_read("tokens") == rows


@pytest.mark.parametrize("view", ["tokens", "documents"])
def test_a_look_builds_no_table_and_leaves_the_view_whole(ants, as_if_large, view):
    ants.add("twin", pl.DataFrame(PAGES))
    whole = ants.sql(f"from {view}")
    as_if_large()
    for rows in (1, 2, 4, 16, 30):
        assert ants.sql(f"from {view} limit {rows}").equals(whole[:rows])
    assert "words" not in stored(ants)["ants"]
    assert ants.sql(f"from {view} limit 1; from {view}").equals(whole)


def test_trigrams_after_one_word_are_counted_alone(ants):
    expected = ants.sql("from trigrams order by all").filter(w1="the")
    assert expected.height == 2
    assert ants.sql("from trigrams where w1 = 'the' order by all").equals(expected)
    assert ants.sql("from trigrams where w1 = 'the'; from trigrams").height > 2
