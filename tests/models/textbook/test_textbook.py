"""The short form of a command's SQL gives the command's answer."""

import random
import re

import pytest
from polars.testing import assert_frame_equal
from programs import seeds
from random_models import as_lines, random_options, random_sentences

from lmsql import LmsqlError, UsageError
from lmsql.core.choices import Smoothing
from lmsql.engine import render

PROSE = (
    "“We like tea, don’t we?” said Ann. We like tea. Tea, we like! The dogs liked the dog's "
    "soup. “We do not want soup,” said the dog. We like the soup, and we like tea. ... We ran."
)


def agreed(db, command, order_by=None):
    """The short form, once it has given the command's rows."""
    query = db.show_sql(command, textbook=True)
    assert not re.search(r"parquet|shard|\bid\b|/\w+/", query)
    ours, theirs = db.sql(query), command(db)
    if order_by:  # The last digit may break a tie either way.
        ours, theirs = ours.sort(order_by), theirs.sort(order_by)
    assert_frame_equal(ours, theirs, check_dtypes=False, rel_tol=1e-9, abs_tol=1e-14)
    return query


@pytest.fixture
def prose(db, file):
    db.add("book", file(PROSE))
    db.split("book", shares="70/30", by="block")
    return db


@pytest.mark.parametrize("seed", seeds(2, quick=0))
@pytest.mark.parametrize("smoothing", list(Smoothing))
def test_every_estimator_on_random_text(db, lines, smoothing, seed):
    rng = random.Random(f"textbook:{smoothing}:{seed}")
    words = [f"w{number}" for number in range(rng.choice([2, 5, 40]))]
    sentences, order = random_sentences(rng, words, rng.choice([12, 150])), rng.randint(1, 4)
    lines("seen", as_lines(sentences))
    lines("unseen", as_lines([*random_sentences(rng, [*words, "new"], 8), ["w0"]]))
    dev = "unseen" if smoothing == "jelinek-mercer" else None
    options = random_options(rng, smoothing, order)
    db.train("model", "seen", order=order, smoothing=smoothing, dev=dev, **options)

    read = ["<BOS>", *rng.choice(sentences)][: rng.randint(1, 5)]
    after = " ".join(read[rng.randint(0, 1) :])
    word = rng.choice([*words[:2], "new", "<EOS>"])
    agreed(db, lambda db: db.prob("model", word, after=after))
    history = rng.choice([after, "w1 new w0"])
    agreed(db, lambda db: db.predict("model", after=history, top=0), "word")
    if smoothing != "stupid-backoff":
        agreed(db, lambda db: db.perplexity("model", "unseen"))


@pytest.mark.parametrize("smoothing", list(Smoothing))
def test_every_estimator_through_the_command_line(tea, cli, file, smoothing):
    dev = file("we like soup") if smoothing == "jelinek-mercer" else None
    tea.train("model", "tea", smoothing=smoothing, dev=dev)
    query = cli("prob", "model", "tea", "--after", "we like", "--show-sql", "--textbook").out
    [answer] = cli("sql", "-", "--format", "json", stdin=query).json
    expected = tea.prob("model", "tea", after="we like")["probability"].item()
    assert answer == {"word": "tea", "probability": pytest.approx(expected, rel=1e-9)}
    assert 0 < answer["probability"] < 1


@pytest.mark.parametrize(
    ("text", "options"),
    [
        ("book", {"n": 2, "after": "we"}),
        ("book:train", {"n": 3, "boundaries": True, "punctuation": "drop", "top": 0}),
        ("book", {"n": 2, "stopwords": "en", "unit": "stem"}),
        pytest.param("book", {"n": 1, "min_count": 2, "top": 3}, marks=pytest.mark.slow),
        pytest.param("book", {"n": 3, "after": "we", "unit": "lemma"}, marks=pytest.mark.slow),
        pytest.param("book@speech", {"n": 2, "punctuation": "drop"}, marks=pytest.mark.slow),
        pytest.param("book:train", {"n": 5, "punctuation": "keep"}, marks=pytest.mark.slow),
    ],
)
def test_ngrams_take_at_most_15_lines(prose, text, options):
    assert prose.ngrams(text, **options).height
    assert len(agreed(prose, lambda db: db.ngrams(text, **options)).splitlines()) <= 15


@pytest.mark.parametrize(
    ("smoothing", "order", "most"),
    [
        ("mle", 2, 15),
        ("add-lambda", 3, 15),
        ("add-lambda", 5, 15),
        ("kneser-ney", 3, 70),
        ("modified-kneser-ney", 3, 70),
    ],
)
def test_a_probability_is_short(prose, smoothing, order, most):
    prose.train("model", "book:train", smoothing=smoothing, order=order)
    query = prose.show_sql(
        lambda db: db.prob("model", "tea", after="ran and we like"), textbook=True
    )
    assert len(query.splitlines()) <= most
    assert max(map(len, query.splitlines())) <= 102


@pytest.mark.slow
@pytest.mark.parametrize(
    "options",
    [
        {"punctuation": "break", "smoothing": "witten-bell"},
        {"punctuation": "break", "min_word_count": 2},
        {"punctuation": "break", "smoothing": "add-lambda"},
        {"punctuation": "drop", "unit": "form", "min_word_count": 2},
        {"unit": "lemma", "vocabulary_size": 4},
    ],
)
def test_a_models_reading_and_vocabulary(prose, options):
    prose.train("model", "book:train", **options)
    agreed(prose, lambda db: db.predict("model", after="Tea, we", top=0), "word")
    agreed(prose, lambda db: db.perplexity("model", "book:test", "book"))


def test_the_formula_is_the_file_that_the_commands_run(tea, monkeypatch):
    tea.train("model", "tea", order=2, smoothing="witten-bell")
    read = render.read_sql_file

    def doubled(name):
        return read(name).replace("count / (history_count + followers)", "2 * count")

    monkeypatch.setattr(render, "read_sql_file", doubled)
    monkeypatch.setattr(render, "_Compiled", lambda: None)
    fresh = render._environment.__wrapped__()
    monkeypatch.setattr(render, "_environment", lambda: fresh)
    assert "2 * count as share" in agreed(tea, lambda db: db.prob("model", "like", after="we"))


def test_words_that_look_like_sql_stay_words(db, lines):
    lines("odd", "';-- 1e0 {{x}} \x1b[0m\n';-- 1e0 0.50e0")
    db.train("model", "odd", smoothing="mle")
    agreed(db, lambda db: db.prob("model", "0.50e0", after="';-- 1e0"))
    agreed(db, lambda db: db.ngrams("odd", after="1e0 {{x}}", punctuation="keep"))


def test_what_the_views_cannot_count_again_is_refused(tea, lines, file):
    def refusal(command):
        with pytest.raises(LmsqlError, match=r"no textbook form.*textbook=True out") as raised:
            tea.show_sql(command, textbook=True)
        return str(raised.value)

    def of(model):
        return refusal(lambda db: db.prob(model, "tea"))

    unigrams = {"order": 1, "smoothing": "mle"}
    tea.train("model", "tea", **unigrams)
    tea.train("loose", file("we like tea"), tokenizer="whitespace", **unigrams)
    tea.mix("mixed", "model", "loose", weights="0.5,0.5")
    lines("symbols", "tea <EOS>")
    tea.train("literal", "symbols", unit="form", **unigrams)
    assert "is mixed" in of("mixed")
    assert "views do not hold" in of("loose")
    assert "<EOS> as a word" in of("literal")
    assert "db.add()" in refusal(lambda db: db.ngrams(file("we like tea")))
    assert "interval=True" in refusal(lambda db: db.perplexity("model", "tea", interval=True))
    tea.add("tea", file("more tea"), append=True)
    assert "has changed" in of("model")


@pytest.mark.slow
def test_characters_and_subwords(prose, file):
    for tokenizer in ("characters", "bpe:300"):
        prose.add("pieces", file(PROSE), tokenizer=tokenizer, replace=True)
        prose.train("model", "pieces", replace=True)
        agreed(prose, lambda db: db.ngrams("pieces", 2))
        agreed(prose, lambda db: db.predict("model", after="We like", top=0), "word")
    prose.train("retokenized", "book", tokenizer="bpe:300")
    with pytest.raises(LmsqlError, match="other tokens than the views hold"):
        prose.show_sql(lambda db: db.predict("retokenized"), textbook=True)


def test_other_commands_have_no_short_form_and_store_nothing(tea, cli):
    with pytest.raises(UsageError, match="Only ngrams"):
        tea.show_sql(lambda db: db.train("model", "tea"), textbook=True)
    assert tea.sql("from models").is_empty()
    ran = cli("ngrams", "tea", "--textbook")
    assert ran.code == 2
    assert "--show-sql" in ran.err
