"""On random small corpora, the SQL equals the plain implementation and sums to 1."""

import random

import pytest
from programs import seeds
from reference import BOS, Reference

from lmsql.core.choices import Smoothing
from lmsql.models.ngram.estimators import ESTIMATORS


def random_sentences(rng, words, most):
    weights = [1 / rank for rank in range(1, len(words) + 1)]
    return [rng.choices(words, weights, k=rng.randint(1, 7)) for _ in range(rng.randint(1, most))]


def as_lines(sentences):
    return "\n".join(map(" ".join, sentences))


def random_options(rng, smoothing, order):
    options = {"no_boundaries": rng.random() < 0.4}
    if rng.random() < 0.4:
        options["closed_vocabulary"] = True
    elif rng.random() < 0.5:
        options["min_word_count"] = 2
    takes = ESTIMATORS[smoothing].options
    if "weights" in takes and rng.random() < 0.5:
        weights = [rng.random() for _ in range(order + rng.randint(0, 1))]
        return {**options, "weights": [weight / sum(weights) for weight in weights]}
    if "lambda" in takes and rng.random() < 0.7:
        options["lambda_"] = rng.uniform(0.01, 0.99)
    if "discount" in takes and rng.random() < 0.4:
        options["discount"] = rng.uniform(0.01, 0.99)
    if "prune" in takes and rng.random() < 0.4:
        options["prune"] = sorted(rng.choices([0, 1, 1, 2], k=rng.randint(1, order)))
    return options


@pytest.mark.parametrize("seed", seeds(6, quick=2))
@pytest.mark.parametrize("smoothing", list(Smoothing))
def test_a_model_equals_the_plain_implementation(db, lines, request, smoothing, seed):
    rng = random.Random(f"{smoothing}:{seed}")
    words = [f"w{number}" for number in range(rng.choice([2, 5, 40]))]
    sentences = [["w0"]] if seed == 0 else random_sentences(rng, words, 150 if seed > 3 else 12)
    if seed == 3:
        request.getfixturevalue("small_shards")
    order = rng.randint(1, 4)
    options = random_options(rng, smoothing, order)
    unseen = [*random_sentences(rng, [*words, "new"], 8), ["w0"]]
    lines("seen", as_lines(sentences))
    lines("unseen", as_lines(unseen))
    dev = "unseen" if smoothing == "jelinek-mercer" else None
    orders = db.train("model", "seen", order=order, smoothing=smoothing, dev=dev, **options)
    lambdas = dev and orders["lambdas"].to_list()
    reference = Reference(sentences, order, smoothing, lambdas=lambdas, **options)

    expected = [p for sentence in unseen for p in reference.score(sentence)]
    scored = db.score("model", "unseen", by="token")["probability"].to_list()
    assert scored == pytest.approx(expected, rel=1e-9, abs=1e-14)

    histories = [rng.choice(sorted(reference.raw)), ("w1", "new", "w0")[4 - order :]]
    for history in histories:
        rows = db.predict("model", after=" ".join(history), top=0)
        known = tuple(w if w in {*reference.lexicon, BOS} else "<UNK>" for w in history)
        assert dict(rows["word", "probability"].rows()) == pytest.approx(
            reference.distribution(known), rel=1e-9, abs=1e-14
        )
        if smoothing != "stupid-backoff" and (smoothing != "mle" or known in reference.raw):
            assert rows["probability"].sum() == pytest.approx(1, abs=1e-12)

    stored = db.sql("from probabilities('model') where word <> '<BOS>'")
    assert stored["probability"].to_list() == pytest.approx(
        [reference.distribution(tuple(h.split()))[w] for h, w in stored["history", "word"].rows()],
        rel=1e-9,
        abs=1e-14,
    )
