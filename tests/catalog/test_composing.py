"""The view of all probabilities, strings to score, boundaries, and frames in memory."""

import polars as pl
import pytest
from polars.testing import assert_frame_equal

from lmsql import LmsqlError, UsageError


@pytest.fixture
def two(tea):
    tea.train("mle", "tea", order=2, smoothing="mle")
    tea.train("kn", "tea", order=2)
    return tea


def test_probabilities_has_the_macros_rows_for_every_list_of_ngrams(two, tmp_path, caplog):
    two.export("kn", tmp_path / "kn.arpa")
    two.import_("imported", tmp_path / "kn.arpa")
    two.mix("both", "mle", "kn", weights="0.5,0.5")
    two.mix("cached", "kn", cache=True, weights="0.6,0.1,0.1,0.1,0.1")
    caplog.clear()
    each = [
        f"select '{name}' as model, * from probabilities('{name}')"
        for name in ("mle", "kn", "imported", "both")
    ]
    expected = two.sql(f"{' union all '.join(each)} order by all")
    assert not caplog.text
    assert_frame_equal(two.sql("from probabilities order by all"), expected)
    assert "leaves out 'cached'" in caplog.text


def test_a_query_on_one_model_opens_no_other(two, caplog):
    files = set(two.path.rglob("*.parquet"))
    two.train("lost", "tea", order=2)
    for path in set(two.path.rglob("*.parquet")) - files:
        path.unlink()
    caplog.clear()
    query = "select probability from probabilities where history = 'we' and word = 'like'"
    assert two.sql(f"{query} and model = $name", {"name": "mle"}).item() == pytest.approx(2 / 3)
    assert two.sql(f"{query} and model in ('mle', 'kn')").height == 2
    assert "probabilities" in two.sql("show tables")["name"]
    assert not caplog.text
    with pytest.raises(LmsqlError, match=r"\.parquet"):
        two.sql(query)


def test_models_join_each_other_and_a_macro_of_the_same_name(two):
    query = """
        select a.probability, b.probability = c.probability
        from probabilities a join probabilities b using (history, word)
        join probabilities('kn') c using (history, word)
        where a.model = 'mle' and b.model = 'kn' and history = 'tea' and word = 'we'
    """
    assert two.sql(query).rows() == [(0.5, True)]


def test_a_filter_on_no_model_gets_a_suggestion(two, caplog):
    assert two.sql("from probabilities where model = 'MLE'").height == 0
    assert "No model is named 'MLE'. Did you mean 'mle'" in caplog.text


@pytest.mark.parametrize(
    "script",
    [
        "create table probabilities as select max(count) from probabilities('mle')",
        "show tables; create view probabilities as select 3",
        "create table p as select 3; alter table p rename to probabilities",
    ],
)
def test_a_users_own_table_may_be_called_probabilities(two, script):
    assert two.sql(f"{script}; show tables; from probabilities").rows() == [(3,)]


def test_score_text_gives_what_the_command_does(db, file):
    db.add("book", file("We like tea. Don't we?"))
    db.train("model", "book", order=2)
    typed = "We don’t like 'jam'. Tea?"
    scored = db.sql("from score_text('model', $typed)", {"typed": typed})
    assert scored.columns == db.sql("from score('model', 'book')").columns
    assert scored.drop_in_place("corpus").is_null().all()
    assert_frame_equal(scored, db.score("model", text=typed, by="token").select(scored.columns))
    assert scored["sentence"].max() == 2


def test_score_text_takes_a_corpus_name_as_a_word_and_refuses_nothing_to_score(two):
    query = "select word from score_text('mle', 'tea') order by position"
    assert two.sql(query).to_series().to_list() == ["tea", "<EOS>"]
    with pytest.raises(LmsqlError, match=r"no text|empty"):
        two.sql("from score_text('mle', ' ')")


@pytest.mark.parametrize(
    ("named", "punctuation"), [("", "keep"), (", punctuation := 'drop'", "drop")]
)
def test_ngrams_with_boundaries_are_the_commands(db, lines, named, punctuation):
    lines("text", "a , b\na b")
    counted = db.sql(f"select ngram, count from ngrams('text', 2, boundaries := true{named})")
    expected = db.ngrams("text", 2, boundaries=True, punctuation=punctuation)
    assert dict(counted.rows()) == dict(expected.select("ngram", "count").rows())
    assert dict(counted.rows())["<BOS> a"] == 2


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        ("boundaries := true, punctuation := 'break'", "leaves"),
        ("boundaries := 2", "true or false"),
    ],
)
def test_wrong_boundaries_are_refused(tea, arguments, cause):
    with pytest.raises(UsageError, match=cause):
        tea.sql(f"from ngrams('tea', 2, {arguments})")


def test_frames_in_memory_join_the_views_for_one_call(tea):
    moods = pl.DataFrame({"word": ["like", "cold"], "mood": [1, -1]})
    query = 'select sum(mood * count) from unigrams join "my moods" using (word)'
    for frame in (moods, moods.lazy(), moods.to_arrow()):
        assert tea.sql(query, tables={"my moods": frame}).item() == 1
    with pytest.raises(LmsqlError, match="my moods"):
        tea.sql(query)
    assert tea.sql("from tokens", tables={"Tokens": moods}).equals(moods)


@pytest.mark.parametrize(
    ("tables", "cause"),
    [
        ({"mine": [1, 2]}, "'mine' is a list"),
        ({"mine": "moods.csv"}, "'mine' is a str"),
        ({"a": pl.DataFrame({"x": [1]}), "A": pl.DataFrame({"x": [2]})}, "name of its own"),
        (pl.DataFrame({"x": [1]}), "takes a dict|name of its own"),
    ],
)
def test_what_is_not_a_named_frame_is_refused(tea, tables, cause):
    with pytest.raises(UsageError, match=cause):
        tea.sql("select 1", tables=tables)
