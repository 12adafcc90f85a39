"""A mixture as one list of n-grams: in an ARPA file, and in `probabilities()`."""

import random

import pytest
from arpa_files import exported
from random_models import as_lines, random_options, random_sentences

from lmsql import LmsqlError

SYMBOLS = {"<s>": "<BOS>", "</s>": "<EOS>", "<unk>": "<UNK>"}
# It lacks "a b", with which its trigram begins, and "b c", with which it ends. Its sums are off.
GAPPED = """\\data\\
ngram 1=5
ngram 2=2
ngram 3=1

\\1-grams:
-1 <s> -0.2
-0.6 </s>
-0.6 a -0.1
-0.7 b
-0.8 c

\\2-grams:
-0.3 <s> a
-1 <s> <s>

\\3-grams:
-0.1 a b c

\\end\\
"""


@pytest.fixture
def two(db, lines):
    lines("first", "a b c a b\nb a\nc c a b c\nd a b x\n")
    lines("second", "a e b\ne e a b\nf a e y\nb f\n")
    db.train("three", "first", min_word_count=2)
    db.train("two", "second", order=2, smoothing="katz")
    db.mix("both", "three", "two", weights="0.7,0.3")
    return db


def assert_has_the_mixtures_probabilities(db, name, arpa):
    model = db.load(name)
    for history in {ngram[:-1] for ngram in arpa.probabilities}:
        after = " ".join(SYMBOLS.get(word, word) for word in history)
        exact = dict(model.predict(after, top=0)["word", "probability"].rows())
        for word in arpa.outcomes:
            if listed := arpa.probabilities.get((*history, word)):
                assert listed == pytest.approx(exact[SYMBOLS.get(word, word)], rel=1e-6)


def test_it_lists_the_ngrams_of_its_models_at_its_own_probabilities(two):
    arpa = exported(two, "both")
    arpa.assert_sound()
    own = [exported(two, name).probabilities.keys() for name in ("three", "two")]
    assert arpa.probabilities.keys() == own[0] | own[1]
    assert_has_the_mixtures_probabilities(two, "both", arpa)
    assert exported(two, "both").probabilities == arpa.probabilities


def test_the_macro_gives_the_lines_of_the_file(two):
    arpa, spelt = exported(two, "both"), {ours: theirs for theirs, ours in SYMBOLS.items()}
    rows = two.sql("from probabilities('both')")
    assert rows.height == len(arpa.probabilities)
    assert rows["count"].null_count() == rows.height
    for _, history, word, _, probability, backoff in rows.rows():
        ngram = tuple(spelt.get(each, each) for each in [*history.split(), word])
        assert probability == pytest.approx(arpa.probabilities[ngram], rel=1e-6)
        assert (backoff or 1) == pytest.approx(arpa.backoffs[ngram], rel=1e-6)


def test_shards_change_no_line(two, request):
    whole = exported(two, "both")
    request.getfixturevalue("small_shards")
    two.train("three", "first", min_word_count=2, replace=True)
    two.mix("both", "three", "two", weights="0.7,0.3", replace=True)
    sharded = exported(two, "both")
    assert list(sharded.probabilities) != list(whole.probabilities)
    assert sharded.probabilities == pytest.approx(whole.probabilities)
    assert sharded.backoffs == pytest.approx(whole.backoffs)


def test_missing_shorter_forms_are_added_and_the_sums_mended(db, file):
    db.import_("gapped", file(GAPPED, "source.arpa"))
    db.train("plain", file("c a\n"), tokenizer="whitespace", unit="form", order=2)
    db.mix("both", "gapped", "plain")
    arpa = exported(db, "both")
    arpa.assert_sound()
    assert {("a", "b"), ("b", "c"), ("a", "b", "c")} <= arpa.probabilities.keys()
    assert ("<s>", "<s>") not in arpa.probabilities


def test_a_model_that_never_backs_off_is_mentioned(two, caplog):
    two.train("raw", "first", smoothing="mle")
    two.mix("rough", "raw", "two")
    exported(two, "rough").assert_sound()
    assert "'raw' uses mle, which never backs off" in caplog.text


def test_caches_are_refused_with_the_reason(two, tmp_path):
    two.mix("cached", "two", cache=True, weights=[0.2] * 5)
    two.mix("outer", "three", "cached")
    for name in ("cached", "outer"):
        with pytest.raises(LmsqlError, match="mixes in caches"):
            two.export(name, tmp_path / "cached.arpa")
        with pytest.raises(LmsqlError, match="mixes in caches"):
            two.sql(f"from probabilities('{name}')")
        with pytest.raises(LmsqlError, match="mixes in caches"):
            two.prune("small", name, threshold=1e-3)
    assert not (tmp_path / "cached.arpa").exists()


@pytest.mark.slow
@pytest.mark.usefixtures("small_shards")
@pytest.mark.parametrize("seed", range(3))
def test_random_mixtures_of_mixtures_keep_their_probabilities(db, lines, seed):
    rng = random.Random(seed)
    for name in ("one", "two", "three"):
        lines("text", as_lines(random_sentences(rng, rng.sample("abcdefg", 4), 8)))
        smoothing, order = rng.choice(["katz", "witten-bell", "kneser-ney"]), rng.randint(1, 4)
        options = random_options(rng, smoothing, order) | {"no_boundaries": seed == 0}
        db.train(name, "text", order=order, smoothing=smoothing, **options)
    db.mix("inner", "one", "two", weights="0.4,0.6")
    db.mix("outer", "three", "inner", weights="0.2,0.8")
    arpa = exported(db, "outer")
    arpa.assert_sound()
    assert_has_the_mixtures_probabilities(db, "outer", arpa)
