import duckdb
import polars as pl
import pytest

import lmsql
from lmsql.catalog.macros import MACROS
from lmsql.catalog.views import views

CALLS = [
    "ngrams('tea', 2)",
    "ngrams('rows', 1, group_by := 'stars')",
    "keywords('tea', 'tea:train')",
    """matches('tea', '"we" []')""",
    "overlap('tea:train', 'tea', n := 2)",
    "probabilities('model')",
    "predict('model', 'we')",
    "score('model', 'tea')",
    "score_text('model', 'we like tea')",
]


@pytest.fixture
def full(tea):
    tea.split("tea", shares="70/30")
    tea.train("model", "tea", order=2, smoothing="add-lambda")
    tea.add("rows", [{"text": "We like tea.", "stars": 5}, {"text": "Soup.", "stars": 1}])
    tea.sql("from ngrams('tea', 1)", save="words")
    tea.sql("from words join unigrams on word = ngram", save="joined", view=True)
    return tea


def test_every_view_and_macro_answers_as_sql_does(full):
    assert {call.partition("(")[0] for call in CALLS} == set(MACROS)
    scalars = "(select tokenize(text), perplexity('model', text) from sentences)"
    with full.duckdb() as con:
        for relation in [*views(), *CALLS, "words", "joined", scalars]:
            query = f"from {relation} order by all"
            assert con.sql(query).pl().equals(full.sql(query)), relation


def test_what_is_made_in_it_lasts_and_composes(tea):
    mine = pl.DataFrame({"ngram": ["we like"]})  # noqa: F841
    with tea.duckdb() as con:
        con.execute("create macro top(t, k) as table from ngrams(t, k) where count > 1")
        con.execute("create temp table pairs as from top('tea', 2)")
        lazy = con.sql("from pairs join mine using (ngram)").select("count")
        assert lazy.to_arrow_reader().read_all().to_pylist() == [{"count": 2}]
        assert con.execute("select count(*) from top(?, 1)", ["tea"]).fetchall() == [(3,)]
        assert con.cursor().sql("select count(*) from sentences").fetchall() == [(3,)]


def test_it_keeps_one_state_and_blocks_no_writer(tea, lines):
    before = tea.sql("from tokens order by all")
    files = set(tea.path.rglob("*.parquet"))
    with tea.duckdb() as con:
        tea.drop("tea")
        lines("soup", "cold soup\n")
        assert con.sql("from tokens order by all").pl().equals(before)
    tea.drop("soup")
    assert not any(file.exists() for file in files)


def test_opening_works_nothing_out(tea):
    manifest = (tea.path / "manifest.json").read_bytes()
    with tea.duckdb() as con:
        assert "lemma" in con.sql("select column_name from duckdb_columns()").pl().to_series()
    assert (tea.path / "manifest.json").read_bytes() == manifest


@pytest.mark.parametrize(
    ("query", "cause"),
    [
        ("select count from ngrams('taa', 1)", "no corpus named 'taa'. Did you mean 'tea'"),
        ("from ngrams(null, 1)", "needs constants"),
        ("from broken", "'broken' fails"),
    ],
)
def test_an_error_is_in_our_words(tea, query, cause):
    tea.sql("select 1 as a", save="gone")
    tea.sql("from gone", save="broken", view=True)
    tea.drop("gone")
    with tea.duckdb() as con, pytest.raises(duckdb.Error, match=cause) as caught:
        con.sql(query).fetchall()
    assert "lmsql_" not in str(caught.value)
    assert ".py" not in str(caught.value)


def test_an_empty_warehouse_opens(db):
    with db.duckdb() as con:
        assert con.sql("from tokens").fetchall() == []
    assert not db.path.exists()


def test_a_warehouse_shows_what_it_holds(full, tmp_path):
    rows = [line.split()[:2] for line in repr(full).splitlines()]
    assert ["tea", "corpus"] in rows
    assert ["model", "model"] in rows
    assert "&lt;b&gt;\nNothing is stored" in lmsql.connect(tmp_path / "<b>")._repr_html_()
    (full.path / "manifest.json").write_text("{")
    assert "damaged" in repr(full)
