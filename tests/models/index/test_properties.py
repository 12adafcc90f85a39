"""On random small corpora, an index gives the answers of the SQL that built it."""

import random

import pytest
from polars.testing import assert_frame_equal
from programs import seeds
from random_models import as_lines, random_options, random_sentences

from lmsql.core.choices import Smoothing

WORDS = [",", *(f"w{number}" for number in range(12))]


@pytest.fixture
def in_pieces(small_shards, monkeypatch):
    monkeypatch.setattr("lmsql.models.index.building.ROWS_PER_RANGE", 7)
    monkeypatch.setattr("lmsql.models.index.lookup.BLOCK", 5)


def assert_the_index_agrees(db, lines, rng, words=WORDS):
    unseen = [" ".join(each) for each in random_sentences(rng, [*words, "new"], 12)]
    unseen += [" ".join(words[:3] * 3), " ".join(words[1:4])]
    lines("unseen", "\n".join(unseen))
    histories = ["", "<BOS>", unseen[0], f"<BOS> {words[1]}", f"{words[1]} <EOS> {words[0]}"]

    def answers():
        generated = [db.generate("model", count=3, temperature=t, max_tokens=4) for t in (0, 0.7)]
        return [db.score("model", "unseen", by="token"), *generated]

    in_sql = answers()
    predicted = [db.predict("model", after=each, top=0) for each in histories]
    assert db.index("model")["bytes"].item() > 0
    for ours, theirs in zip(answers(), in_sql, strict=True):
        assert_frame_equal(ours, theirs, rel_tol=1e-11, abs_tol=1e-14)

    model = db.load("model")
    sums = dict(in_sql[0]["sentence", "log10_probability"].group_by("sentence").sum().rows())
    expected = pytest.approx([sums.get(k + 1, 0) for k in range(len(unseen))], rel=1e-11)
    assert [model.score(each) for each in unseen] == expected
    assert model.score_many(unseen).to_list() == expected
    for history, rows in zip(histories, predicted, strict=True):
        wanted = pytest.approx(dict(rows["word", "probability"].rows()), rel=1e-11, abs=1e-14)
        assert dict(model.predict(history, top=0).rows()) == wanted


@pytest.mark.parametrize("seed", seeds(5, quick=1))
@pytest.mark.parametrize("smoothing", list(Smoothing))
def test_every_estimator(db, lines, request, smoothing, seed):
    rng = random.Random(f"{smoothing}:{seed}")
    if seed == 1:
        request.getfixturevalue("in_pieces")
    order = 3 if seed == 0 else rng.randint(1, 5)
    options = random_options(rng, smoothing, order)
    options["punctuation"] = rng.choice(["keep", "keep", "break", "drop"])
    lines("seen", as_lines([*random_sentences(rng, WORDS, 25), *[WORDS[:4]] * 3]))
    dev = "seen" if smoothing == "jelinek-mercer" else None
    db.train("model", "seen", order=order, smoothing=smoothing, dev=dev, **options)
    assert_the_index_agrees(db, lines, rng)


@pytest.mark.parametrize("smoothing", ["modified-kneser-ney", "katz"])
def test_a_pruned_model(db, lines, in_pieces, smoothing):
    rng = random.Random(0)
    lines("seen", as_lines(random_sentences(rng, WORDS, 25) + [WORDS[:5]] * 4))
    db.train("model", "seen", order=3, smoothing=smoothing, prune="0,1,2")
    assert_the_index_agrees(db, lines, rng)


@pytest.mark.parametrize("seed", seeds(6, quick=2))
def test_an_arpa_file_that_may_lack_the_shorter_forms_of_its_ngrams(db, lines, file, seed):
    rng, words = random.Random(seed), WORDS[1:5]
    sections = [[("<s>",), ("</s>",), *[("<unk>",)] * (seed % 2), *((each,) for each in words)]]
    for n in (2, 3, 4):
        drawn = [(rng.choice(["<s>", *words]), *rng.choices(words, k=n - 1)) for _ in range(9 * n)]
        sections.append(sorted(set(drawn)))
    text = "\\data\\\n" + "".join(f"ngram {n}={len(s)}\n" for n, s in enumerate(sections, 1))
    for n, section in enumerate(sections, 1):
        text += f"\n\\{n}-grams:\n"
        for ngram in section:
            weight = f"\t{-rng.random()}" if n < 4 and rng.random() < 0.7 else ""
            text += f"{-rng.random()}\t{' '.join(ngram)}{weight}\n"
    db.import_("model", file(text + "\n\\end\\\n", "model.arpa"))
    assert_the_index_agrees(db, lines, rng, words)


def test_an_exported_model_read_back(db, lines, tmp_path, in_pieces):
    rng = random.Random(0)
    lines("seen", as_lines(random_sentences(rng, WORDS, 25)))
    db.train("trained", "seen")
    db.export("trained", tmp_path / "model.arpa")
    db.import_("model", tmp_path / "model.arpa")
    assert_the_index_agrees(db, lines, rng)


@pytest.mark.parametrize("seed", seeds(6, quick=1))
def test_a_nested_mixture_of_different_vocabularies(db, lines, seed):
    rng = random.Random(seed)
    shared = {"no_boundaries": seed % 2 == 1, "punctuation": ["keep", "drop", "break"][seed % 3]}
    for name, smoothing in zip("xyz", ["witten-bell", "add-lambda", "katz"], strict=True):
        lines("seen", as_lines([*random_sentences(rng, rng.sample(WORDS, 7), 20), WORDS[1:3]]))
        options = {"order": rng.randint(1, 4), "closed_vocabulary": rng.random() < 0.3, **shared}
        db.train(name, "seen", smoothing=smoothing, **options)
    db.mix("inner", "x", "y", weights="0.3,0.7")
    db.mix("model", "inner", "z", weights="0.6,0.4")
    assert_the_index_agrees(db, lines, rng)
