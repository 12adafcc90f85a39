"""On random small corpora, the SQL equals the plain implementation and sums to 1."""

import random

import pytest
from programs import seeds
from random_models import as_lines, random_options, random_sentences
from reference import BOS, Reference

from lmsql.core.choices import Smoothing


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
