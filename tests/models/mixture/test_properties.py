"""On random small corpora, a mixture equals the plain implementation and sums to 1."""

import random

import pytest
from programs import seeds
from random_models import as_lines, random_sentences
from reference import BOS, EOS, Reference
from reference_mixture import CACHES, ReferenceMixture

from lmsql.core.limits import Limits
from lmsql.engine.session import Session
from lmsql.models.histories import typed_items
from lmsql.models.kinds import open_model
from lmsql.models.mixture import model as caches

SHORT_CACHES = [(1, 3), (1, 9), (2, 9), (3, 9)]


def close_to(expected):
    return pytest.approx(expected, rel=1e-9, abs=1e-14)


@pytest.fixture
def short_caches(monkeypatch):
    """Windows that a tiny text overflows."""
    for name, (n, window) in zip(list(caches.CACHES), SHORT_CACHES, strict=True):
        monkeypatch.setitem(caches.CACHES, name, caches.Cache(n, window))


@pytest.fixture
def mixed(db, lines):
    """Store a random mixture as `mixture`, and return its plain twin."""

    def build(rng, *, boundaries, closed, nested, cache, tiny=False):
        def train(name, is_closed):
            words = rng.sample(["a", "b", "c", "d", "e", "f"], rng.randint(2, 5))
            sentences = [words[:1]] if tiny else random_sentences(rng, words, 12)
            smoothing = rng.choice(["modified-kneser-ney", "modified-kneser-ney", "add-lambda"])
            order = rng.randint(1, 4)
            options = {"no_boundaries": not boundaries, "closed_vocabulary": is_closed}
            lines(f"{name}-text", as_lines(sentences))
            db.train(name, f"{name}-text", order=order, smoothing=smoothing, **options)
            return Reference(sentences, order, smoothing, **options)

        def mix(name, models, cache):
            sizes = [rng.random() for _ in range(len(models) + 4 * cache)]
            weights = [size / sum(sizes) for size in sizes]
            db.mix(name, *models, weights=weights, cache=cache)
            return ReferenceMixture(list(models.values()), weights, SHORT_CACHES * cache)

        models = {name: train(name, name in closed) for name in "xy"}
        if nested:
            models = {"inner": mix("inner", models, True), "z": train("z", "z" in closed)}
        return mix("mixture", models, cache)

    return build


@pytest.mark.usefixtures("short_caches")
@pytest.mark.parametrize("seed", seeds(12, quick=4))
def test_a_mixture_equals_the_plain_implementation(db, file, mixed, request, seed):
    rng = random.Random(seed)
    if seed in (2, 3, 4, 11):
        request.getfixturevalue("small_shards")
    reference = mixed(
        rng,
        boundaries=seed % 2 == 0,
        closed=["", "x", "xyz"][seed % 3],
        nested=seed >= 8,
        cache=seed not in (6, 7, 8),
        tiny=seed < 2,
    )
    documents = [random_sentences(rng, ["a", "b", "new", "c", "f"], 14) for _ in range(2)]
    db.add("unseen", [file(as_lines(each)) for each in documents], tokenizer="whitespace")

    expected = close_to([p for document in documents for p in reference.score(document)])
    assert db.score("mixture", "unseen", by="token")["probability"].to_list() == expected
    by_macro = db.sql("from score('mixture', 'unseen') order by sentence, position")
    assert by_macro["probability"].to_list() == expected

    for read in ([], [BOS, *rng.choices(["a", "b", "new"], k=14), EOS, "a"]):
        rows = db.predict("mixture", after=" ".join(read), top=0)
        assert dict(rows["word", "probability"].rows()) == close_to(reference.after(read))
        assert rows["probability"].sum() == pytest.approx(1, abs=1e-12)


@pytest.mark.usefixtures("short_caches", "small_shards")
def test_contexts_asked_together_are_answered_apart(db, mixed):
    reference = mixed(random.Random(0), boundaries=True, closed="", nested=True, cache=True)
    contexts = [[BOS], [BOS, "a", "b", "a"], [BOS, "new"], [BOS, "c", "a", "b", "c", "a"]]
    session = Session(db.path, Limits.of(None, None))
    try:
        model = open_model(session, "mixture")
        ids = [model.ids_of(typed_items(" ".join(each), model.entry)) for each in contexts]
        rows = session.engine.rows(model.after(model.contexts(ids)))
        parts = session.engine.rows(model.by_component(model.contexts(ids[1:2])))
        words = {row["id"]: row["word"] for row in session.engine.rows(model.vocabulary)}
    finally:
        session.close()

    def found(rows, column, value):
        return {words[row["word"]]: row["probability"] for row in rows if row[column] == value}

    for number, context in enumerate(contexts):
        assert found(rows, "context", number) == close_to(reference.after(context))
    for place, expected in enumerate(reference.components(contexts[1]), 1):
        assert found(parts, "place", place) == close_to(expected)


def test_the_caches_hold_200_and_2000_tokens(db, lines):
    rng = random.Random(0)
    document = [rng.choices("abc", k=99) for _ in range(22)]
    lines("seen", "a b c")
    lines("long", as_lines(document))
    db.train("model", "seen", order=1)
    weights = [0.3, 0.1, 0.15, 0.2, 0.25]
    db.mix("cached", "model", cache=True, weights=weights)
    model = Reference([["a", "b", "c"]], 1, "modified-kneser-ney")
    reference = ReferenceMixture([model], weights, CACHES)
    read = [word for sentence in document for word in [*sentence, EOS]]

    scored = db.score("cached", "long", by="token")["probability"]
    for place in (199, 200, 201, 2000, 2001, 2002, 2003, 2150):
        assert scored[place] == close_to(reference.after(read[:place])[read[place]])
    typed = db.predict("cached", after=" ".join(read[:2150]), top=0)
    assert dict(typed["word", "probability"].rows()) == close_to(reference.after(read[:2150]))
