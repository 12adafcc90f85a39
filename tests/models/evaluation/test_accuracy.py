import random

import pytest
from reference import Reference


@pytest.mark.parametrize(
    ("smoothing", "options"),
    [
        ("modified-kneser-ney", {}),
        ("witten-bell", {"no_boundaries": True, "min_word_count": 2}),
        ("discounted-backoff", {"discount": 0.97}),
        ("katz", {"prune": [0, 0, 1]}),
        ("add-lambda", {}),
        ("mle", {}),
    ],
)
def test_accuracy_equals_ranking_the_whole_vocabulary(db, lines, monkeypatch, smoothing, options):
    monkeypatch.setattr("lmsql.corpus.shift.TOKENS_PER_SHARD", 300)
    rng = random.Random(smoothing)
    words = [f"w{number}" for number in range(30)]
    seen, unseen = (
        [rng.choices(words, range(30, 0, -1), k=rng.randint(1, 6)) for _ in range(size)]
        for size in (150, 60)
    )
    lines("seen", "\n".join(map(" ".join, seen)))
    lines("unseen", "\n".join(map(" ".join, unseen)))
    db.train("model", "seen", smoothing=smoothing, **options)
    reference = Reference(seen, 3, smoothing, **options)

    def best(history):
        chances = reference.distribution(history)
        possible = [word for word, p in chances.items() if p and word != "<UNK>"]
        return sorted(possible, key=lambda word: (-round(chances[word], 14), word))

    predictions = [each for sentence in unseen for each in reference.predictions(sentence)]
    expected = [sum(w in best(h)[:k] for h, w in predictions) / len(predictions) for k in (1, 5)]
    measured = db.perplexity("model", "unseen", accuracy=True)["top_1_accuracy", "top_5_accuracy"]
    assert measured.row(0) == pytest.approx(expected)
