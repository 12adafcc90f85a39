"""Random small corpora, and options to train on them with."""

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
