import itertools

import pytest

from lmsql.core.errors import LmsqlError
from lmsql.core.limits import Limits
from lmsql.corpus.texts import Text
from lmsql.engine.session import Session
from lmsql.models.kinds import open_model
from lmsql.models.mixture.mixing import fit_weights

BARE = {"order": 1, "smoothing": "mle", "no_boundaries": True, "closed_vocabulary": True}


@pytest.fixture
def two(tea, lines):
    """The models `drinks` and `pets`, which share few words."""
    lines("cats", "we like cats\ncats like milk\n")
    tea.train("drinks", "tea", order=2)
    tea.train("pets", "cats", order=3)
    return tea


@pytest.fixture
def coins(db, lines):
    """The models `heads` and `tails`, with p(x) = 0.8 and 0.2."""
    for name, text in {"heads": "x x x x y", "tails": "x y y y y"}.items():
        lines(f"{name}-text", text)
        db.train(name, f"{name}-text", **BARE)
    return db


def test_two_arpa_files_mix_by_their_weights(db, file):
    for name, (x, y) in {"a": (-0.09691, -0.69897), "b": (-0.69897, -0.09691)}.items():
        arpa = f"\\data\\\nngram 1=2\n\n\\1-grams:\n{x}\tx\n{y}\ty\n\n\\end\\\n"
        db.import_(name, file(arpa, f"{name}.arpa"))
    assert db.mix("both", "a", "b", weights="0.75,0.25").rows() == [("a", 0.75), ("b", 0.25)]
    assert db.prob("both", "x")["probability"].item() == pytest.approx(0.65)
    assert db.predict("a", top=1).row(0) == ("x", None, None, pytest.approx(0.8))


def test_weights_are_equal_unless_given_and_the_user_is_told(coins, caplog):
    assert coins.mix("both", "heads", "tails")["weight"].to_list() == [0.5, 0.5]
    assert "The weights are equal" in caplog.text
    assert coins.predict("both").rows() == [(w, None, None, pytest.approx(0.5)) for w in "xy"]


def test_a_model_shares_unk_with_the_words_that_only_the_others_know(two):
    two.mix("both", "drinks", "pets", weights=[1, 0])
    third = two.prob("drinks", "<UNK>")["probability"].item() / 3
    for word in ("cats", "milk", "<UNK>"):
        assert two.prob("both", word)["probability"].item() == pytest.approx(third)
    assert two.score("both", text="milk jam")["oov"].item() == 1


def test_em_finds_the_likeliest_weights_and_skips_what_no_component_allows(coins, lines):
    lines("dev", "x " * 13 + "y " * 7 + "z")
    weights = coins.mix("both", "heads", "tails", dev="dev")["weight"].to_list()
    assert weights == pytest.approx([0.75, 0.25], abs=1e-3)


def test_the_likelihood_never_falls(two, lines):
    lines("dev", "we like milk\nwe like jam\ncats do not want tea\nwe like milk\n")
    two.mix("both", "drinks", "pets", cache=True, weights=[1 / 6] * 6)
    session = Session(two.path, Limits.of(None, None))
    try:
        dev = Text.of(session, session.manifest.corpus("dev"))
        weights, trace = fit_weights(open_model(session, "both"), dev)
    finally:
        session.close()
    assert len(trace) > 5
    assert all(after >= before - 1e-12 for before, after in itertools.pairwise(trace))
    assert sum(weights) == pytest.approx(1)


def test_a_text_fitted_in_blocks_gives_the_same_weights(two, lines, request):
    text = "we like milk\nwe like jam\ncats do not want tea\ntea we like\n" * 3
    lines("dev", text)
    whole = two.mix("whole", "drinks", "pets", cache=True, dev="dev")["weight"].to_list()
    request.getfixturevalue("small_shards")
    blocks = two.mix("blocks", "drinks", "pets", cache=True, dev="dev")["weight"].to_list()
    assert blocks == pytest.approx(whole, abs=1e-6)


def test_a_cache_reads_only_the_part_that_is_scored(two, lines, tmp_path):
    lines("more", "we like tea\ntea tea tea\nwe like tea\nsoup or tea\nwe do\nlike tea\n")
    two.split("more", shares="50/50")
    two.export("more:train", tmp_path / "part.txt")
    two.mix("cached", "drinks", cache=True, weights=[0.2] * 5)
    part, alone = two.perplexity("cached", "more:train", tmp_path / "part.txt")["perplexity"]
    assert part == pytest.approx(alone)


@pytest.mark.parametrize("punctuation", ["drop", "break"])
def test_a_cache_skips_the_marks_that_are_not_predicted(coins, punctuation):
    coins.train("plain", "heads-text", punctuation=punctuation, **BARE)
    coins.mix("cached", "plain", cache=True, weights=[0, 0, 0, 1, 0])
    scored = coins.score("cached", text="x , y x y", by="token")
    assert scored["probability"].to_list() == pytest.approx([0.8, 0.2, 0.8, 1])
    assert coins.prob("cached", "y", after="x , y x")["probability"].item() == 1


def test_a_pruned_model_predicts_in_a_mixture_as_it_does_alone(two):
    two.train("pruned", "tea", order=3, prune="0,0,1")
    two.mix("both", "pruned", "drinks", weights=[1, 0])
    mixed, alone = (
        dict(two.predict(name, after="we like", top=0)["word", "probability"].rows())
        for name in ("both", "pruned")
    )
    assert mixed == pytest.approx(alone)


def test_a_mixture_outlives_its_models(two):
    two.mix("both", "drinks", "pets")
    before = two.perplexity("both", "tea")["perplexity"].item()
    two.drop("drinks")
    two.train("pets", "tea", order=1, replace=True)
    assert two.perplexity("both", "tea")["perplexity"].item() == pytest.approx(before)


@pytest.mark.parametrize(
    "command",
    [
        ["perplexity", "both", "tea"],
        ["score", "both", "cats", "--by", "token"],
        ["predict", "both", "--after", "we like we"],
        ["prob", "both", "milk", "--after", "like milk like"],
    ],
    ids=lambda command: command[0],
)
def test_the_sql_shown_for_a_mixture_gives_its_result(two, cli, command):
    assert cli("mix", "both", "drinks", "pets", "--cache", "--dev", "cats").code == 0
    shown = cli(*command, "--show-sql").out
    piped = cli("sql", "-", "--format", "json", stdin=shown).json
    assert piped == [pytest.approx(row) for row in cli(*command, "--format", "json").json]


def test_showing_the_sql_of_mix_stores_nothing(two, cli):
    ran = cli("mix", "both", "drinks", "pets", "--dev", "tea", "--show-sql")
    assert "sql/models/mixture/em_round.sql" in ran.out
    assert "both" not in two.list()["name"]


def test_an_impossible_word_is_explained(coins, caplog):
    coins.mix("both", "heads", "tails", cache=True, weights=[1 / 6] * 6)
    scored = coins.score("both", text="z x z", by="token")
    assert scored["probability"].to_list() == pytest.approx([0, 0.7, 0])
    assert "a smoothed model that has <UNK>" in caplog.text


@pytest.mark.parametrize(
    ("arguments", "code", "cause"),
    [
        ("drinks", 2, "two or more models"),
        ("drinks DRINKS", 2, "named twice"),
        ("drinks pest", 1, "Did you mean 'pets'"),
        ("drinks tea", 1, "is a corpus"),
        ("drinks pets --weights 0.5,0.6", 2, "sum to 1.1"),
        ("drinks pets --weights 1.5,-0.5", 2, "from 0 to 1"),
        ("drinks pets --weights 1", 2, "1 number for 2 components"),
        ("drinks pets --weights 0.5,0.5 --cache", 2, "cache:trigram"),
        ("drinks pets --weights 0.5,0.5 --dev tea", 2, "not both"),
        ("drinks --cache", 2, "--dev TEXT"),
    ],
)
def test_a_bad_request_is_refused_and_stores_nothing(two, cli, arguments, code, cause):
    ran = cli("mix", "both", *arguments.split())
    assert (ran.code, ran.out) == (code, "")
    assert cause in ran.err
    assert "both" not in two.list()["name"]


@pytest.mark.parametrize(
    ("options", "cause"),
    [
        ({"unit": "form"}, 'unit="word" and \'odd\' has unit="form"'),
        ({"punctuation": "drop"}, 'punctuation="drop"'),
        ({"no_boundaries": True}, "no_boundaries=True"),
        ({"tokenizer": "characters"}, 'tokenizer="characters"'),
        ({"smoothing": "stupid-backoff"}, "scores and not probabilities"),
    ],
)
def test_a_model_that_does_not_fit_the_others_is_refused(two, file, options, cause):
    two.train("odd", file("we like tea"), **{"tokenizer": "whitespace", **options})
    with pytest.raises(LmsqlError, match=cause):
        two.mix("both", "drinks", "odd")


def test_a_test_part_cannot_fit_weights(two):
    two.split("tea", shares="50/50")
    with pytest.raises(LmsqlError, match="tea:test"):
        two.mix("both", "drinks", "pets", dev="tea:test")


def test_a_text_that_no_component_allows_cannot_fit_weights(coins, file):
    with pytest.raises(LmsqlError, match="no probability to anything"):
        coins.mix("both", "heads", "tails", dev=file("z z"))


def test_caches_beat_the_five_gram_on_the_novel(novel):
    novel.train("uncached", "train", order=5, unit="form")
    novel.mix("cached", "uncached", cache=True, dev="dev")
    row = novel.perplexity("cached", "test").row(0, named=True)
    assert (row["predictions"], row["oov"]) == (57_000, 800)
    assert row["perplexity_known"] == pytest.approx(82.96, abs=0.05)
