import duckdb
import pytest
from polars.testing import assert_frame_equal

import lmsql
from lmsql import LmsqlError
from lmsql.catalog.macros import MACROS
from lmsql.catalog.views import views

TEXT = "“We like Dr. Who’s tea,” we said. We like tea. Tea, we like! We do not want soups."


@pytest.fixture(scope="module")
def written(tmp_path_factory):

    folder = tmp_path_factory.mktemp("it's")
    (folder / "book.txt").write_text(TEXT, encoding="utf-8")
    db = lmsql.connect(folder / "warehouse")
    db.add("Book", folder / "book.txt")
    db.add("letters", folder / "book.txt", tokenizer="characters")
    for name, text in [("long", f"{TEXT} " * 12), ("longer", f"{TEXT} We like soup. " * 25)]:
        (folder / f"{name}.txt").write_text(text, encoding="utf-8")
        db.add(name, folder / f"{name}.txt")
    db.split("Book", shares="50/50")
    db.train("kn", "Book:train")
    db.train("katz", "Book", smoothing="katz", prune="0,0,1", vocabulary_size=5)
    db.train("broken", "Book", punctuation="break", unit="form", smoothing="mle")
    db.train("spelling", "letters")
    db.train("stems", "Book", unit="stem")
    db.train("french", folder / "book.txt", language="fr")
    db.train("whitespace", folder / "book.txt", tokenizer="whitespace")
    db.mix("both", "kn", "katz", weights="0.6,0.4")
    db.mix("cached", "kn", cache=True, weights="0.6,0.1,0.1,0.1,0.1")
    db.catalog(folder / "books.duckdb")
    with duckdb.connect(folder / "books.duckdb", read_only=True) as plain:
        yield db, plain


CALLS = [
    "ngrams('book:train', 2, group_by := 'title')",
    "ngrams('book', 3, unit := 'lemma', punctuation := 'drop', group_by := 'document / 1')",
    "probabilities('katz')",
    "score('kn', 'book:test')",
    "score('cached', 'book')",
    "score('spelling', 'letters')",
    "predict('kn')",
    "ngrams('book', 2, boundaries := true)",
    "predict('kn', 'Tea, We like')",
    "predict('kn', 'tea <BOS> “')",
    "predict('katz', 'Dr. who''s')",
    "predict('broken', 'Tea, we')",
    "predict('spelling', 'e  ')",
    "predict('both', 'we like')",
    "predict('cached', 'we like tea <EOS> new, we like')",
    "score('whitespace', 'book')",
    "ngrams('book:train', 2)",
    "keywords('book:train', 'book:test')",
    "keywords('long', 'longer', n := 2, unit := 'lemma', punctuation := 'keep')",
]


@pytest.mark.slow
@pytest.mark.parametrize("source", [*views(), *CALLS])
def test_plain_duckdb_sees_what_lmsql_does(written, source):
    db, plain = written
    query = f"from {source} order by all"
    ours, theirs = db.sql(query), plain.sql(query)
    assert_frame_equal(theirs.pl(), ours, rel_tol=1e-9)


@pytest.mark.parametrize("call", CALLS[:4] + CALLS[6:7] + CALLS[-1:])
def test_a_macro_has_the_columns_that_it_documents(written, call):
    described = written[0].sql(f"describe from {call}").select("column_name", "column_type").rows()
    documented = MACROS[call.partition("(")[0]].columns
    assert described == [(name, kind.upper()) for name, (kind, _) in documented.items()]


@pytest.mark.parametrize(
    ("call", "cause"),
    [
        ("ngrams('boko', 2)", "no corpus or part named 'boko'"),
        ("keywords('book', 'boko')", "no corpus or part named 'boko'"),
        ("score('nk', 'book')", "no such call"),
        ("score('kn', 'letters')", "only words"),
        ("predict('stems', 'we')", "Only lmsql"),
        ("overlap('long', 'longer')", "Only lmsql"),
        ("score_text('kn', 'We like tea.')", "Only lmsql"),
        ("(select perplexity('kn', 'We like tea.'))", "Only lmsql can work out perplexity"),
        ("ngrams('book', 2, boundaries := true, punctuation := 'break')", "leaves boundaries out"),
        ("keywords('book', 'letters')", "cannot be compared"),
        ("score('french', 'book')", "Only lmsql can read that text"),
    ],
)
def test_a_wrong_call_is_an_error_and_not_an_empty_result(written, call, cause):
    with pytest.raises(duckdb.Error, match=cause):
        written[1].sql(f"from {call}").fetchall()


@pytest.fixture
def query(tmp_path):
    def query(sql):
        with duckdb.connect(tmp_path / "tea.duckdb") as plain:
            return plain.execute(sql).fetchall()

    return query


def test_a_stale_catalog_says_to_write_it_again(db, file, tmp_path, query):
    db.add("tea", file("text,year\nWe like tea.,1900\n", "a.csv"))
    db.train("m", "tea")
    db.catalog(tmp_path / "tea.duckdb")
    assert query("select is_current from catalog_status") == [(True,)]
    db.add("tea", file("text,year\nWe like soup.,1950\n", "b.csv"), append=True)
    assert query("select is_current from catalog_status") == [(False,)]
    narrowed = ["documents where year = 1950 and corpus = 'new'", "tokens limit 1"]
    for source in [*views(), *narrowed, "ngrams('tea', 1) where count > 9", "predict('m')"]:
        with pytest.raises(duckdb.Error, match="Write the catalog again"):
            query(f"select count(*) from (from {source})")
    db.drop("tea")
    for source in ["documents", "ngrams('tea', 1)"]:
        with pytest.raises(duckdb.Error, match="rite the catalog again"):
            query(f"from {source}")


def test_a_catalog_does_not_miss_a_later_evaluation(tea, tmp_path, query):
    tea.split("tea", shares="50/50")
    tea.train("m", "tea:train")
    tea.catalog(tmp_path / "tea.duckdb")
    assert query("from evaluations") == []
    tea.perplexity("m", "tea:test")
    with pytest.raises(duckdb.Error, match="Write the catalog again"):
        query("from evaluations")


@pytest.mark.parametrize("replace", [False, True])
def test_what_a_user_made_survives_writing_it_again(tea, lines, tmp_path, query, replace):
    tea.catalog(tmp_path / "tea.duckdb")
    query("create view names as select name from corpora; comment on view names is 'Mine'")
    query("create table kept as select 1; create macro twice(x) as 2 * x")
    query("create or replace view bigrams as select 7")
    lines("milk", "milk")
    tea.catalog(tmp_path / "tea.duckdb", replace=replace)
    assert query("from names order by all") == [("milk",), ("tea",)]
    assert query("select twice(2), * from kept, bigrams") == [(4, 1, 7)]


def test_another_database_and_an_open_catalog_are_spared(tea, tmp_path, query):
    path = tmp_path / "tea.duckdb"
    query("create table mine as select 1")
    with pytest.raises(LmsqlError, match="replace=True"):
        tea.catalog(path)
    with duckdb.connect(path), pytest.raises(LmsqlError, match="Close it"):
        tea.catalog(path, replace=True)
    assert query("from mine") == [(1,)]
