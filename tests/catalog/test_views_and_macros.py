from contextlib import closing

import pytest

from lmsql import LmsqlError
from lmsql.catalog.macros import MACROS
from lmsql.catalog.on_demand import Shell
from lmsql.catalog.views import views
from lmsql.engine.session import Session


@pytest.mark.parametrize("view", views())
def test_a_view_has_its_columns_with_nothing_stored(db, view):
    assert db.sql(f"from {view}").columns == list(views()[view].columns)
    assert not db.path.exists()


def test_every_relation_and_column_has_a_comment(tea):
    columns = tea.sql("select table_name, comment from duckdb_columns() where not internal")
    assert set(columns["table_name"]) == set(views())
    assert columns["comment"].null_count() == 0
    macros = tea.sql("select function_name from duckdb_functions() where comment like 'One row%'")
    assert set(macros.to_series()) == set(MACROS)


def test_tokens_are_words_with_their_places(db, file):
    db.add("text", file("Hi! I’m"))
    query = "select sentence, position, form, word, is_punctuation from tokens order by all"
    assert db.sql(query).rows() == [
        (1, 1, "Hi", "hi", False),
        (1, 2, "!", "!", True),
        (2, 1, "I’m", "i'm", False),
    ]


def test_corpora_models_and_unigrams(tea):
    tea.train("model", "tea", order=2)
    assert tea.sql("select name, tokens, types from corpora").rows() == [("tea", 14, 10)]
    assert tea.sql("select name, n, outcomes from models").rows() == [("model", 2, 12)]
    assert tea.sql("select sum(count) from unigrams").item() == 14


def test_macros_take_reading_options_by_name_and_constant_expressions(db, lines):
    lines("text", "A , b")
    query = "from ngrams('te' || 'xt', 1 + 1, punctuation := 'drop', unit := $unit)"
    assert db.sql(query, {"unit": "form"}).rows() == [("A b", ["A", "b"], 1)]
    assert db.sql("from ngrams('text', 2)").height == 0


def test_macros_work_in_any_statement_and_twice_in_one(tea):
    tea.train("model", "tea", order=2, smoothing="mle")
    script = """
        create table after_we as from predict('model', 'we');  -- é; not a statement
        select word from after_we join predict('model', 'tea') as tea using (word)
        where after_we.count + tea.count > 0 order by word;
    """
    assert tea.sql(script)["word"].to_list() == ["<EOS>", "do", "like", "we"]


def test_score_shows_an_unknown_word_as_written(tea, lines):
    tea.train("model", "tea")
    lines("jam", "we jam")
    query = "select position, word, is_oov from score('model', 'jam') order by position"
    assert tea.sql(query).rows() == [(1, "we", False), (2, "jam", True), (3, "<EOS>", False)]


@pytest.mark.parametrize(
    ("query", "cause"),
    [
        ("from ngrams('tee', 2)", "Did you mean 'tea'"),
        ("from probabilities('tea')", "not a model"),
        ("from bigram", "Did you mean 'bigrams'"),
        ("select wrd from unigrams", "word"),
        ("selec 1", "syntax error"),
        ("select error('late') from range(500000) where range = 499999", "late"),
    ],
)
def test_a_wrong_query_is_an_error_of_a_line_or_two(tea, query, cause):
    with pytest.raises(LmsqlError, match=cause) as raised:
        tea.sql(query)
    assert str(raised.value).count("\n") <= 1


def test_text_stays_text_in_queries(db, lines):
    lines("odd", "';drop {{x}} \\'\n';drop \x1b[0m")
    assert db.ngrams("odd", after="';drop", punctuation="keep")["ngram"].to_list() == [
        "';drop \x1b[0m",
        "';drop {{x}}",
    ]
    db.train("model", "odd", order=2, smoothing="mle")
    assert db.prob("model", "\x1b[0m", after="';drop")["probability"].item() == 0.5


def test_a_macro_says_that_it_needs_constants(tea):
    with pytest.raises(LmsqlError, match="needs constants"):
        tea.sql("from ngrams('tea', null)")


def test_a_shell_completes_the_tables_that_its_user_made(tea):
    with closing(Session(tea.path, tea.limits)) as session:
        shell = Shell(session)
        shell.run("create table kept as from corpora")
        assert "kept" in shell.words()
