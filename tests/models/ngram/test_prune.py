import math
import random

import pytest
from arpa_files import exported
from random_models import as_lines, random_options, random_sentences

from lmsql import LmsqlError

TEXT = "a b c a b\nb a\nc c c a b c\na\nd a b c\na b c\ne d a b\nb b e\n"
BACKING_OFF = [
    "interpolation", "backoff", "discounted-backoff", "katz", "good-turing", "witten-bell",
    "absolute", "kneser-ney", "modified-kneser-ney",
]  # fmt: skip


@pytest.fixture
def trained(db, lines):
    lines("text", TEXT)
    db.train("trained", "text")
    return db


@pytest.fixture
def kinds(trained, lines, tmp_path):
    lines("other", "a f b\nf f a b\nb c g\n")
    trained.train("katz", "other", order=2, smoothing="katz")
    trained.export("trained", tmp_path / "source.arpa")
    trained.import_("imported", tmp_path / "source.arpa")
    trained.mix("mixed", "imported", "katz", "trained")
    return trained


@pytest.mark.parametrize("model", ["trained", "katz", "imported", "mixed"])
def test_it_has_just_the_size_and_sums_to_1(kinds, model):
    table = kinds.prune("small", model, size=16 if model == "katz" else 22)
    arpa = exported(kinds, "small")
    arpa.assert_sound()
    assert table["ngrams"].to_list() == arpa.declared
    assert sum(arpa.declared) == (16 if model == "katz" else 22)
    assert (table["ngrams"] + table["pruned"]).to_list() == exported(kinds, model).declared


def test_a_threshold_drops_what_costs_less_by_the_definition(kinds):
    """Each trigram's relative entropy is summed over the whole vocabulary."""
    whole, losses = exported(kinds, "imported"), {}
    for ngram in (each for each in whole.probabilities if len(each) == 3):
        history = ngram[:2]
        before = {word: whole.probability((*history, word)) for word in whole.outcomes}
        lower = {
            word: whole.probability((history[1], word))
            for word in whole.outcomes
            if word == ngram[2] or (*history, word) not in whole.probabilities
        }
        weight = sum(before[word] for word in lower) / sum(lower.values())
        chance = whole.probability((history[0].replace("<s>", "</s>"),)) * whole.probability(
            history
        )
        losses[ngram] = chance * sum(
            before[word] * math.log(before[word] / (weight * q)) for word, q in lower.items()
        )
    kinds.prune("small", "imported", threshold=0.004)
    small = exported(kinds, "small").probabilities
    kept = {ngram for ngram in small if len(ngram) == 3}
    assert kept == {ngram for ngram, loss in losses.items() if loss >= 0.004}
    assert 0 < len(kept) < len(losses)
    assert small == pytest.approx({each: whole.probabilities[each] for each in small}, rel=1e-5)


def test_kneser_ney_s_lower_order_takes_the_repeats_of_what_is_dropped(trained):
    trained.prune("words", "trained", size=8)
    steps = trained.prob("words", "b", after="a", explain=True)
    assert steps["adjusted"][1] == steps["count"][1] == TEXT.split().count("b")
    assert steps["count"][2] is None
    assert "pruned" in steps["arithmetic"][2]
    exported(trained, "words").assert_sound()


@pytest.mark.slow
@pytest.mark.parametrize("name", ["quicklm.lm", "irstlm.arpa"])
def test_files_that_do_not_sum_to_1_do_once_pruned(db, data, name):
    sizes = db.import_("theirs", data / "arpa" / name)["ngrams"]
    db.prune("small", "theirs", size=sizes[0] + 40)
    for after in ("", "<BOS>", "of the"):
        assert db.predict("small", after=after, top=0)["probability"].sum() == pytest.approx(1)


def test_room_for_all_changes_nothing(trained, caplog):
    trained.prune("same", "trained", size=1000)
    assert "Nothing was dropped" in caplog.text
    assert exported(trained, "same").probabilities == exported(trained, "trained").probabilities


@pytest.mark.parametrize("model", ["trained", pytest.param("mixed", marks=pytest.mark.slow)])
def test_it_works_wherever_a_model_does_and_outlives_its_source(kinds, model, caplog):
    kinds.prune("small", model, size=24)
    arpa = exported(kinds, "small")
    for name in ("trained", "imported", "katz", "mixed"):
        kinds.drop(name)
    expected = [arpa.probability(each) for each in [("<s>", "a"), ("<s>", "a", "b")]]

    def answers():
        scored = kinds.score("small", text="a b", by="token")["probability"][:2]
        assert scored.to_list() == pytest.approx(expected, rel=1e-6)
        return kinds.generate("small", count=3).rows()

    generated = answers()
    kinds.index("small")
    assert answers() == generated
    assert kinds.sql(
        "select sum(probability) from predict('small', 'a b')"
    ).item() == pytest.approx(1)
    assert kinds.sql("from probabilities('small')").height == 24
    assert kinds.perplexity("small", "text", accuracy=True)["top_5_accuracy"].item() > 0.5
    assert "'small' was trained on all" in caplog.text
    assert kinds.prune("smaller", "small", size=15)["ngrams"].sum() == 15
    kinds.mix("both", "small", "smaller")
    exported(kinds, "both").assert_sound()
    assert kinds.show("smaller")["origin", "source", "prune_size"].row(0) == ("pruned", "small", 15)
    assert set(kinds.check()["status"]) == {"ok"}


@pytest.mark.slow
@pytest.mark.parametrize("model", ["trained", "mixed"])
def test_shards_change_nothing(kinds, model, request, tmp_path):
    kinds.prune("small", model, size=25)
    whole = exported(kinds, "small")
    request.getfixturevalue("small_shards")
    kinds.train("trained", "text", replace=True)
    kinds.import_("imported", tmp_path / "source.arpa", replace=True)
    kinds.mix("mixed", "imported", "katz", "trained", replace=True)
    kinds.prune("small", model, size=25, replace=True)
    sharded = exported(kinds, "small")
    assert list(sharded.probabilities) != list(whole.probabilities)
    assert sharded.probabilities == pytest.approx(whole.probabilities)


@pytest.mark.slow
@pytest.mark.usefixtures("small_shards")
@pytest.mark.parametrize("smoothing", BACKING_OFF)
def test_random_models_sum_to_1_at_any_size(db, lines, smoothing):
    rng = random.Random(smoothing)
    lines("text", as_lines(random_sentences(rng, "abcdef", 12)))
    order = rng.randint(2, 4)
    sizes = db.train(
        "model", "text", order=order, smoothing=smoothing, **random_options(rng, smoothing, order)
    )["ngrams"]
    size = rng.randint(sizes[0], sizes.sum())
    assert db.prune("small", "model", size=size)["ngrams"].sum() == size
    exported(db, "small").assert_sound()


@pytest.mark.parametrize(
    ("arguments", "code", "cause"),
    [
        ("small trained", 2, "one of --size and --threshold"),
        ("small trained --size 20 --threshold 0.1", 2, "one of --size and --threshold"),
        ("small trained --size 7", 1, "at least 8"),
        ("small trained --size -1", 2, "--size must be 1 or more"),
        ("small trained --threshold nan", 2, "from 0 to 1"),
        ("small trianed --size 20", 1, "Did you mean 'trained'"),
        ("trained trained --size 20", 1, "--replace"),
    ],
)
def test_a_wrong_request_is_refused(trained, cli, arguments, code, cause):
    ran = cli("prune", *arguments.split())
    assert ran.code == code
    assert cause in ran.err


@pytest.mark.parametrize(
    ("smoothing", "reason"), [("mle", "never backs off"), ("stupid-backoff", "no probabilities")]
)
def test_an_estimator_that_cannot_be_pruned_says_why(trained, smoothing, reason):
    trained.train("raw", "text", smoothing=smoothing)
    with pytest.raises(LmsqlError, match=reason):
        trained.prune("small", "raw", size=20)


@pytest.fixture(scope="module")
def trigrams(novel, tmp_path_factory):
    path = tmp_path_factory.mktemp("pruning") / "whole.arpa"
    novel.train("unpruned", "train", unit="form")
    novel.export("unpruned", path)
    novel.import_("uncounted", path)
    return novel


@pytest.mark.slow
@pytest.mark.parametrize(
    ("size", "cutoffs", "stolcke"),
    [(193_729, 93.95, 99.23), (102_735, 101.10, 109.92), (52_776, 112.33, 123.10)],
)
def test_a_novel_prunes_as_well_as_by_cutoffs_or_imported_as_by_stolcke(
    trigrams, size, cutoffs, stolcke
):
    for model, bound in [("unpruned", cutoffs * 1.001), ("uncounted", stolcke * 1.01)]:
        assert trigrams.prune("cut", model, size=size, replace=True)["ngrams"].sum() == size
        assert trigrams.perplexity("cut", "test")["perplexity_known"].item() < bound
