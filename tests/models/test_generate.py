import math
from collections import Counter

import pytest

from lmsql import LmsqlError, UsageError
from lmsql.tokenize.tokenizer import Words

DRAWS = 2000


def assert_sampled_as_predicted(db, model, temperature):
    rows = db.predict(model, after="<BOS> we", top=0)["word", "probability"].rows()
    weights = {word: p ** (1 / temperature) for word, p in rows if word != "<UNK>"}
    texts = db.generate(model, count=DRAWS, prompt="we", max_tokens=1, temperature=temperature)
    drawn = Counter(text.removeprefix("we").strip() or "<EOS>" for text in texts["text"])
    assert set(drawn) <= {word for word, weight in weights.items() if weight}
    for word, weight in weights.items():
        p = weight / sum(weights.values())
        assert drawn[word] == pytest.approx(DRAWS * p, abs=4 * math.sqrt(DRAWS * p * (1 - p)) + 1)


@pytest.mark.parametrize(
    ("smoothing", "order", "temperature"),
    [
        ("modified-kneser-ney", 3, 1),
        ("modified-kneser-ney", 3, 0.5),
        ("witten-bell", 1, 1),
        ("discounted-backoff", 3, 2),
        ("stupid-backoff", 2, 1),
        ("add-lambda", 2, 0.5),
        ("mle", 2, 1),
    ],
)
def test_sampled_frequencies_match_predict(tea, smoothing, order, temperature):
    tea.train("model", "tea", order=order, smoothing=smoothing)
    assert_sampled_as_predicted(tea, "model", temperature)


def test_scoring_every_outcome_samples_alike(tea, monkeypatch):
    monkeypatch.setattr("lmsql.models.sampling._ATTEMPTS", 0)
    tea.train("model", "tea")
    assert_sampled_as_predicted(tea, "model", 2)


def test_a_mixture_and_an_imported_model_are_sampled_as_predicted(tea, lines, tmp_path):
    lines("jam", "we want jam")
    tea.train("one", "tea")
    tea.train("other", "jam", order=2)
    tea.export("one", tmp_path / "one.arpa")
    tea.import_("imported", tmp_path / "one.arpa")
    tea.mix("both", "imported", "other", weights="0.3,0.7")
    assert_sampled_as_predicted(tea, "imported", 1)
    assert_sampled_as_predicted(tea, "both", 1)


def test_a_seed_fixes_each_sentence_whatever_the_count_or_the_shards(tea, request, monkeypatch):
    tea.train("model", "tea")
    first = tea.generate("model", count=6, seed=1)["text"].to_list()
    request.getfixturevalue("small_shards")
    monkeypatch.setattr("lmsql.models.sampling._READ_WHOLE", 0)
    tea.train("sharded", "tea")
    assert tea.generate("sharded", count=3, seed=1)["text"].to_list() == first[:3]
    assert tea.generate("model", count=6, seed=2)["text"].to_list() != first


def test_no_symbol_is_printed_and_no_sentence_is_empty(tea):
    tea.train("model", "tea", order=1, min_word_count=2)
    texts = tea.generate("model", count=100, max_tokens=4)["text"]
    assert {word for text in texts for word in text.split()} == {"we", "like", "tea"}
    assert {len(text.split()) for text in texts} == {1, 2, 3, 4}


def test_temperature_zero_takes_the_likeliest_words(tea):
    tea.train("model", "tea", smoothing="mle")
    assert tea.generate("model", prompt="We do", temperature=0).item() == (
        "We do not want cold soup or bread"
    )


def test_a_mixture_at_temperature_zero_takes_the_likeliest_words(tea):
    tea.train("long", "tea", smoothing="mle")
    tea.train("short", "tea", order=1)
    tea.mix("model", "long", "short", weights="0.9,0.1")
    assert tea.generate("model", prompt="cold soup", temperature=0).item() == "cold soup or bread"


def test_a_character_model_writes_real_spaces(db, file):
    db.train("model", file("ab cd"), smoothing="mle", tokenizer="characters")
    assert db.generate("model", prompt="ab ").item() == db.generate("model").item() == "ab cd"


def test_without_boundaries_text_runs_to_the_limit(tea):
    tea.train("model", "tea", no_boundaries=True)
    assert len(tea.generate("model", max_tokens=7).item().split()) == 7


def test_marks_sit_where_a_writer_puts_them():
    tokens = ["“", "well", "-", "known", ",", "”", "he", "said", "(", '"', "so", '"', ")", "..."]
    assert Words().join(tokens, "Oh:") == 'Oh: “well-known,” he said ("so")...'


def test_a_prompt_that_nothing_can_follow_is_an_error(tea):
    tea.train("model", "tea", smoothing="mle")
    with pytest.raises(LmsqlError, match="no word a chance"):
        tea.generate("model", prompt="soup")


@pytest.mark.parametrize("options", [{"count": 0}, {"temperature": -1}, {"max_tokens": 10**9}])
def test_wrong_options_are_refused(tea, options):
    tea.train("model", "tea")
    with pytest.raises(UsageError, match="must be from"):
        tea.generate("model", **options)
