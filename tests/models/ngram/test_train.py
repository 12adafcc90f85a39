import math
from contextlib import closing

import pytest

from lmsql import LmsqlError, UsageError
from lmsql.corpus.texts import Text
from lmsql.engine.session import Session
from lmsql.models.ngram.fitting import fit_lambdas


def distribution(db, after=""):
    return dict(db.predict("model", after=after, top=0)["word", "probability"].rows())


def test_a_tiny_text_trains_and_names_the_orders_that_fell_back(tea, caplog):
    orders = tea.train("model", "tea", order=3)
    fell_back = orders.filter("fallback")
    assert fell_back["discount_1", "discount_2", "discount_3"].unique().rows() == [(0.5, 1, 1.5)]
    assert f"{', '.join(map(str, fell_back['n']))} fell back" in caplog.text


def test_good_turing_without_a_line_to_fit_says_so(db, lines, caplog):
    lines("abc", "a b c")
    db.train("model", "abc", smoothing="good-turing")
    assert "fell back to the fixed discount" in caplog.text
    assert min(distribution(db).values()) > 0


def test_em_never_lowers_the_likelihood_and_reports_the_models_own(novel):
    novel.train("fitted", "train", smoothing="jelinek-mercer", dev="dev")
    with closing(Session(novel.path, novel.limits)) as session:
        dev = Text.of(session, session.manifest.corpus("dev"))
        lambdas, trace = fit_lambdas(session.manifest.model("fitted"), dev)
    assert len(trace) > 3
    assert trace == sorted(trace)
    assert all(0.001 <= weight <= 0.999 for weights in lambdas for weight in weights)
    perplexity = novel.perplexity("fitted", "dev")["perplexity"].item()
    assert perplexity == pytest.approx(math.exp(-trace[-1]), rel=1e-5)


def test_fitting_on_a_test_part_is_refused(tea):
    tea.split("tea")
    with pytest.raises(LmsqlError, match="is a test part"):
        tea.train("model", "tea:train", smoothing="jelinek-mercer", dev="tea:test")


def test_a_pruned_model_stores_only_what_it_keeps(tea):
    assert tea.train("model", "tea", prune="0,1")["ngrams"].to_list() == [13, 2, 0]
    assert not list(tea.path.glob("data/*/counts_*"))


def test_stupid_backoff_has_no_perplexity(tea):
    tea.train("model", "tea", smoothing="stupid-backoff")
    with pytest.raises(LmsqlError, match="do not sum to 1"):
        tea.perplexity("model", "tea")


def test_a_text_without_singletons_sums_to_one(db, lines):
    lines("pairs", "a b\nb a\n" * 5)
    db.train("model", "pairs")
    for after in ("", "<BOS>", "a", "a b", "b b"):
        assert sum(distribution(db, after).values()) == pytest.approx(1)


def test_text_that_looks_like_a_symbol_is_ordinary_text(db, lines):
    assert lines("odd", "a <s> b <BOS>")["sentences", "tokens"].row(0) == (1, 4)
    db.train("model", "odd", order=2, smoothing="mle", unit="form")
    assert db.perplexity("model", "odd")["predictions", "oov", "perplexity"].row(0) == (5, 0, 1)


def test_the_unknown_token_counts_as_unk(db, lines):
    lines("ptb", "a <unk> b <unk>")
    db.train("model", "ptb", order=1, smoothing="mle", unknown_token="<unk>")
    assert distribution(db) == {"<UNK>": 0.4, "a": 0.2, "b": 0.2, "<EOS>": 0.2}


def test_a_listed_word_that_the_text_lacks_is_known(tea, file):
    tea.train("model", "tea", vocabulary=file("We\r\n\r\nlike\r\njam\r\n"))
    assert set(distribution(tea)) == {"we", "like", "jam", "<EOS>", "<UNK>"}
    jam = tea.score("model", text="jam", by="token").row(0, named=True)
    assert jam["probability"] > 0
    assert not jam["is_oov"]


@pytest.mark.parametrize(
    ("options", "lexicon"),
    [({"vocabulary_size": 2}, {"we", "like"}), ({"min_word_count": 2}, {"we", "like", "tea"})],
)
def test_rare_words_become_unk(tea, options, lexicon):
    tea.train("model", "tea", order=1, smoothing="mle", **options)
    words = distribution(tea)
    assert set(words) == {*lexicon, "<EOS>", "<UNK>"}
    assert words["<UNK>"] == pytest.approx((9 if len(lexicon) == 2 else 7) / 17)


def test_orders_longer_than_any_sentence_are_empty(db, lines):
    lines("short", "a\nb\na")
    assert db.train("model", "short", order=5)["ngrams"].to_list() == [5, 4, 2, 0, 0]
    assert math.isfinite(db.perplexity("model", "short")["perplexity"].item())


def test_order_ten_uses_nine_words_of_history(db, lines):
    lines("long", "x 1 2 3 4 5 6 7 8 a\ny 1 2 3 4 5 6 7 8 b")
    db.train("model", "long", order=10, smoothing="mle")
    assert distribution(db, "y 1 2 3 4 5 6 7 8")["b"] == 1
    assert distribution(db, "1 2 3 4 5 6 7 8")["b"] == 0.5


@pytest.mark.parametrize(
    ("punctuation", "after_a", "predictions"),
    [("keep", {",": 0.5, "c": 0.5}, 7), ("drop", {"b": 0.5, "c": 0.5}, 6), ("break", {"c": 1}, 4)],
)
def test_punctuation_modes(db, lines, punctuation, after_a, predictions):
    lines("marks", "a , b\na c")
    db.train("model", "marks", order=2, smoothing="mle", punctuation=punctuation)
    assert {word: p for word, p in distribution(db, "a").items() if p} == after_a
    assert db.perplexity("model", "marks")["predictions"].item() == predictions


def test_a_model_outlives_its_corpus(tea):
    tea.train("model", "tea")
    before = distribution(tea, "we")
    tea.drop("tea")
    assert distribution(tea, "we") == before


@pytest.mark.parametrize(
    ("options", "cause"),
    [
        ({"order": 0}, "from 1 to 10"),
        ({"order": 11}, "from 1 to 10"),
        ({"smoothing": "kneser-nay"}, "Did you mean"),
        ({"smoothing": "add-lambda", "lambda_": 0}, "`lambda_` must be"),
        ({"smoothing": "add-lambda", "lambda_": math.nan}, "`lambda_` must be"),
        ({"smoothing": "mle", "lambda_": 1}, "takes no `lambda_`"),
        ({"smoothing": "mle", "prune": "1"}, "takes no `prune`"),
        ({"smoothing": "katz", "discount": 0.5}, "takes no `discount`"),
        ({"smoothing": "absolute", "discount": 1}, "below 1"),
        ({"smoothing": "interpolation", "lambda_": 2}, "from 0 to 1"),
        ({"smoothing": "interpolation", "weights": "0.5,0.3,0.1"}, "sum to 0.9"),
        ({"smoothing": "interpolation", "weights": "0.5,0.5"}, "needs 3 numbers"),
        ({"smoothing": "jelinek-mercer"}, 'dev="book:dev"'),
        ({"dev": "tea"}, "takes no `dev`"),
        ({"prune": "1,0"}, "must not fall"),
        ({"prune": "0,0,0,1"}, "at most 3"),
        ({"prune": "-1"}, "such as 0,0,1"),
        ({"vocabulary_size": 0}, "1 or more"),
        ({"unknown_token": "two words"}, "not one token"),
    ],
)
def test_wrong_options_store_nothing(tea, options, cause):
    with pytest.raises(UsageError, match=cause):
        tea.train("model", "tea", **options)
    assert tea.list()["name"].to_list() == ["tea"]


def test_a_closed_vocabulary_must_cover_the_text(tea):
    with pytest.raises(LmsqlError, match="no <UNK> for the 7 tokens"):
        tea.train("model", "tea", closed_vocabulary=True, min_word_count=2)
