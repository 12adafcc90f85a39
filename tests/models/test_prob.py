import io
import math
import re

import polars as pl
import pytest
from polars.testing import assert_frame_equal

from lmsql import UsageError
from lmsql.core.choices import Smoothing

# Seen at every order; an unseen n-gram; an unseen history; unknown words; boundaries; no history.
QUESTIONS = [
    ("tea", "we like"),
    ("soup", "we like"),
    ("like", "soup we"),
    ("jam", "toast we"),
    ("we", "bread <EOS>"),
    ("<EOS>", ""),
]

ARPA = """\\data\\
ngram 1=4
ngram 2=1

\\1-grams:
-99\t<s>\t0
-1\t</s>
-0.39794\ta\t-0.255273
-0.30103\tb

\\2-grams:
-0.141329\ta b

\\end\\
"""


def calculated(arithmetic):
    sum_ = arithmetic.partition(":")[0].replace("×", "*")
    assert re.fullmatch(r"[\d.e+\-*/() ]+", sum_)
    return eval(sum_)


def check_explanations(db, questions=QUESTIONS):
    for word, after in questions:
        rows = db.prob("model", word, after=after, explain=True)
        spelt, answer = db.prob("model", word, after=after).row(0)
        assert rows["word", "probability"].row(-1) == (spelt, pytest.approx(answer, rel=1e-12))
        sums = [calculated(each) for each in rows["arithmetic"]]
        assert sums == pytest.approx(rows["probability"].to_list(), rel=5e-5)


@pytest.mark.parametrize("smoothing", Smoothing)
@pytest.mark.slow
def test_the_arithmetic_gives_each_row_and_the_last_is_the_answer(tea, smoothing):
    dev = {"dev": "tea"} if smoothing is Smoothing.JELINEK_MERCER else {}
    tea.train("model", "tea", smoothing=smoothing, **dev)
    check_explanations(tea)


@pytest.mark.parametrize("smoothing", ["witten-bell", "discounted-backoff", "kneser-ney"])
def test_a_pruned_ngram_is_not_said_to_be_unseen(tea, smoothing):
    tea.train("model", "tea", smoothing=smoothing, prune=[0, 1, 1])
    check_explanations(tea, QUESTIONS[:3])
    top = tea.prob("model", "do", after="we", explain=True).row(-1, named=True)
    assert (top["count"], top["history_count"], top["share"]) == (None, 3, 0)
    assert top["arithmetic"].endswith("unseen or pruned")


@pytest.mark.parametrize("smoothing", ["add-lambda", "katz", "modified-kneser-ney"])
def test_a_word_outside_a_closed_vocabulary_is_impossible_at_every_order(tea, smoothing):
    tea.train("model", "tea", smoothing=smoothing, closed_vocabulary=True)
    rows = tea.prob("model", "jam", after="we", explain=True)
    assert rows["probability", "arithmetic"].rows() == [(0, "0: outside the vocabulary")] * 3


def test_kneser_ney_shows_counts_as_seen_and_as_adjusted(tea):
    tea.train("model", "tea", order=2, smoothing="kneser-ney", discount=0.75)
    rows = tea.prob("model", "like", after="tea we", explain=True)
    assert rows["ngram", "count", "history_count", "adjusted", "history_adjusted"].rows() == [
        (None, None, None, None, None),
        ("like", 2, 17, 1, 15),
        ("we like", 2, 3, 2, 3),
    ]
    assert rows["arithmetic"][2] == "(2 - 0.75) / 3 + 0.5 × 0.0625"


def test_witten_bell_shows_the_followers_in_its_denominator(tea):
    tea.train("model", "tea", order=2, smoothing="witten-bell")
    rows = tea.prob("model", "like", after="we", explain=True)
    assert rows["arithmetic"][2].startswith("2 / (3 + 2) + 0.4 × ")


def test_an_unseen_history_hands_everything_down(tea):
    tea.train("model", "tea")
    top = tea.prob("model", "like", after="jam we", explain=True).row(-1, named=True)
    assert (top["ngram"], top["history_count"], top["handed_down"]) == ("<UNK> we like", 0, 1)
    assert top["arithmetic"].endswith("unseen history")


def test_an_imported_model_has_numbers_but_no_counts(db, file):
    db.import_("model", file(ARPA, "model.arpa"))
    check_explanations(db, [("b", "a"), ("a", "a"), ("a", "b"), ("c", "a")])
    rows = db.prob("model", "a", after="a", explain=True)
    assert rows["count"].null_count() == rows.height
    assert rows["handed_down"][-1] == pytest.approx(5 / 9, rel=1e-5)


def test_a_mixture_is_explained_by_component(tea):
    tea.train("short", "tea", order=1)
    tea.train("long", "tea")
    tea.mix("model", "short", "long", weights=[0.25, 0.75])
    check_explanations(tea)
    rows = tea.prob("model", "tea", after="we like", explain=True)
    assert rows["component", "weight"].rows() == [("short", 0.25), ("long", 0.75)]


def test_the_factors_of_a_sentence_multiply_to_its_probability(tea):
    tea.train("model", "tea")
    tokens = tea.score("model", text="we like soup jam", by="token")
    assert tokens["matched_order"].to_list() == [2, 3, 1, 0, 1]
    whole = tea.score("model", text="we like soup jam")["log10_probability"].item()
    assert tokens["log10_total"][-1] == pytest.approx(whole)
    assert math.log10(tokens["probability"].product()) == pytest.approx(whole)


def test_types_are_ranked_by_their_whole_cost_with_unknown_words_apart(tea, caplog):
    tea.train("model", "tea", order=1, smoothing="add-lambda")
    rows = tea.score("model", text="we we toast jam", by="type")
    assert rows["word", "count", "is_oov"].rows() == [
        ("we", 2, False),
        ("jam", 1, True),
        ("toast", 1, True),
        ("<EOS>", 1, False),
    ]
    assert rows["bits"][:2].to_list() == pytest.approx([2 * math.log2(29 / 4), math.log2(29)])
    assert rows["share"].sum() == pytest.approx(1)
    assert tea.score("model", text="we we toast jam", by="type", top=1).height == 1
    assert "Showing the top 1" in caplog.text


def test_an_impossible_word_costs_infinitely_much(tea):
    tea.train("model", "tea", order=1, smoothing="mle")
    rows = tea.score("model", text="we jam", by="type")
    assert rows["word", "bits"].row(0) == ("jam", math.inf)
    assert rows["share"].null_count() == rows.height


def test_top_is_refused_for_rows_in_reading_order(tea):
    tea.train("model", "tea")
    with pytest.raises(UsageError, match='by="type"'):
        tea.score("model", "tea", top=1)


def test_stupid_backoff_scores_but_has_no_perplexity(tea, caplog):
    tea.train("model", "tea", order=2, smoothing="stupid-backoff")
    row = tea.score("model", text="we bread").row(0, named=True)
    assert row["log10_probability"] == pytest.approx(math.log10(2 / 3 * 0.4 / 17))
    assert row["perplexity"] is None
    assert "no perplexity" in caplog.text


@pytest.mark.parametrize(
    "command",
    [
        ("prob", "model", "tea", "--after", "we like", "--explain"),
        ("score", "model", "tea", "--by", "type"),
    ],
    ids=["explain", "type"],
)
def test_the_shown_sql_gives_the_same_rows(tea, cli, command):
    tea.train("model", "tea")
    direct = cli(*command, "--format", "csv").out
    piped = cli("sql", "-", "--format", "csv", stdin=cli(*command, "--show-sql").out).out
    assert_frame_equal(pl.read_csv(io.StringIO(piped)), pl.read_csv(io.StringIO(direct)))
