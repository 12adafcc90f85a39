import math
import random

import pytest

from lmsql.core.choices import Smoothing
from lmsql.models.evaluation.tune import ADDED, DISCOUNT, refine


def chatter(seed, sentences):
    """Lines in which a word depends on the one before, with a few rare words."""
    draw = random.Random(seed)
    lines = []
    for _ in range(sentences):
        word, line = 0, []
        for _ in range(draw.randint(1, 7)):
            word = (word * 3 + int(draw.paretovariate(1.1))) % 60
            line.append(f"w{word}")
        lines.append(" ".join(line) + "\n")
    return "".join(lines)


@pytest.fixture
def texts(db, lines):
    lines("seen", chatter(1, 120))
    lines("held", chatter(2, 40))
    return db


def retrained(db, row, **options):
    given = dict(pair.split("=") for pair in row["parameters"].split())
    numbers = {"lambda": "lambda_", "discount": "discount"}
    options |= {numbers.get(k, k): float(v) if k in numbers else v for k, v in given.items()}
    db.train("again", "seen", order=row["n"], smoothing=row["smoothing"], replace=True, **options)
    return db.perplexity("again", "held")["perplexity_known"][0]


@pytest.mark.slow
def test_the_default_search_covers_each_order_of_each_estimator(texts):
    found = texts.tune("best", "seen", dev="held")
    names = set(Smoothing) - {"jelinek-mercer", "stupid-backoff"}
    assert set(found.select("n", "smoothing").rows()) == {
        (n, s) for n in range(2, 6) for s in names
    }
    figures = found["perplexity_known"].round(6)
    assert figures.is_sorted()
    assert found["chosen"].arg_true().to_list() == [0]
    assert texts.perplexity("best", "held")["perplexity_known"][0] == pytest.approx(figures[0])
    for row in found.filter(n=3).unique("smoothing", keep="first").iter_rows(named=True):
        assert retrained(texts, row) == pytest.approx(row["perplexity_known"], rel=1e-9)


@pytest.mark.parametrize(
    "options",
    [{"no_boundaries": True}, {"min_word_count": 3}, {"closed_vocabulary": True}],
    ids=str,
)
@pytest.mark.slow
def test_a_candidate_scores_as_if_trained_alone(texts, monkeypatch, options):
    monkeypatch.setattr("lmsql.corpus.shift.TOKENS_PER_SHARD", 300)
    names = "katz,modified-kneser-ney,jelinek-mercer"
    found = texts.tune("best", "seen", dev="held", order="1-2,3", smoothing=names, **options)
    for row in found.filter(found["n"] < 3).iter_rows(named=True):
        assert retrained(texts, row, **options) == pytest.approx(row["perplexity_known"], rel=1e-7)


def test_only_the_winners_files_are_stored(texts):
    found = texts.tune("best", "seen", dev="held", order=[2, 5], lambda_=1, smoothing="add-lambda")
    assert found["n"].to_list() == [2, 5]
    stored = sorted(path.name for path in texts.path.rglob("counts_*"))
    assert stored == ["counts_1-0.parquet", "counts_2-0.parquet"]


def test_a_pinned_parameter_keeps_the_estimators_that_take_it(texts):
    found = texts.tune("best", "seen", dev="held", order=2, discount="0.5,0.75")
    assert set(found["smoothing"]) == {"absolute", "kneser-ney", "discounted-backoff"}
    assert set(found["parameters"]) == {"discount=0.5", "discount=0.75"}


def test_pinned_weights_set_the_order(texts):
    (row,) = texts.tune("best", "seen", dev="held", weights="0.6,0.3,0.1").rows(named=True)
    assert row["n"] == 3
    assert retrained(texts, row) == pytest.approx(row["perplexity_known"])


@pytest.mark.parametrize("scale", [ADDED, DISCOUNT])
@pytest.mark.parametrize("steepness", [0.02, 0.3, 3])
@pytest.mark.parametrize("lowest", [-8.5, -2, 0.3, 4, 9])
def test_the_search_comes_within_half_a_percent(scale, steepness, lowest):
    def perplexity(value):
        distance = scale.place(value) - lowest
        return math.exp(steepness * (math.hypot(1, distance) - 1) * (1 + (distance > 0)))

    known = {}
    refine(scale, perplexity, known)
    assert min(known.values()) < 1.005
    assert len(known) < 25


@pytest.mark.slow
def test_the_tuned_model_beats_the_default_on_the_test_part(books):
    train = "frankenstein:train"
    books.tune("tuning-best", train, dev="frankenstein:dev")
    books.train("tuning-default", train)
    figures = books.perplexity("tuning-best", "tuning-default", "frankenstein:test")
    assert figures["perplexity_known"][0] < figures["perplexity_known"][1]


def test_dev_text_that_was_trained_on_warns_once(texts, caplog):
    texts.tune("best", "seen", dev="seen", order=2, smoothing="katz,witten-bell")
    assert caplog.text.count("was trained on all") == 1


def test_dev_text_copied_from_the_training_text_warns(db, lines, caplog):
    copied = "one two three four five six seven eight\n"
    lines("seen", copied + "nine ten\n")
    lines("held", copied)
    db.tune("best", "seen", dev="held", order=2, smoothing="witten-bell")
    assert "held overlaps seen" in caplog.text


@pytest.mark.parametrize(
    ("arguments", "code", "cause"),
    [
        ("seen:train --dev seen:test", 1, "test part"),
        ("seen:test --dev seen:dev", 1, "test part"),
        ("seen --dev held --order 5-2", 2, "2-5"),
        ("seen --dev held --smoothing kats", 2, "Did you mean 'katz'"),
        ("seen --dev held --smoothing stupid-backoff", 2, "no perplexity"),
        ("seen --dev held --smoothing katz --lambda 1", 2, "add-lambda"),
        ("seen --dev held --discount much", 2, "numbers"),
        ("seen --dev held --smoothing mle", 1, "probability 0"),
        ("seen --dev other --no-boundaries --order 2", 1, "no word"),
    ],
)
def test_a_refusal_names_its_cause_and_stores_nothing(cli, texts, lines, arguments, code, cause):
    texts.split("seen")
    lines("other", "quite different\n")
    ran = cli("tune", "best", *arguments.split())
    assert (ran.code, ran.out) == (code, "")
    assert cause in ran.err
    assert not list(texts.path.rglob("counts_*"))


def test_showing_the_sql_stores_nothing(cli, texts):
    shown = cli("tune", "best", "seen", "--dev", "held", "--smoothing", "katz", "--show-sql")
    assert "sql/models/smoothing/katz.sql" in shown.out
    assert "best" not in texts.list()["name"]
