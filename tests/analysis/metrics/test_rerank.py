import random

import polars as pl
import pytest
from pytest import approx

from lmsql.core.errors import LmsqlError


@pytest.fixture
def db(db, file):
    db.add("tea", file("We like tea. We like tea. They like cold soup."))
    db.train("model", "tea", order=2)
    return db


def lists(*rows, columns=("id", "hypothesis", "score")):
    return pl.DataFrame(rows, schema=columns[: len(rows[0])], orient="row")


def test_the_weight_moves_the_choice_from_the_given_score_to_the_model(db):
    table = lists(("a", "tea like we.", -1.0), ("a", "We like tea.", -2.0))
    assert db.rerank("model", table, weight=0)["hypothesis"][0] == "tea like we."
    best = db.rerank("model", table, weight=0.75).row(0, named=True)
    alone = db.score("model", text="we like tea.")["log10_probability"][0]
    assert (best["given_rank"], best["combined_score"]) == (2, approx(0.75 * alone - 0.5))


def test_ids_stay_as_written_and_ties_go_to_the_first(cli, file):
    table = file("id,hypothesis\n7,qq\n007,\n7,aa\n007,tea\n1,\n", "a.csv")
    ran = cli("rerank", "model", table, "--format", "json")
    assert [tuple(row.values())[:2] for row in ran.json] == [("7", "qq"), ("007", "tea"), ("1", "")]
    assert "2 empty hypotheses" in ran.err
    assert choices(cli, file("id,hypothesis\n1,\n", "b.csv")) == [""]


def choices(cli, table):
    return [row["hypothesis"] for row in cli("rerank", "model", table, "--format", "json").json]


def test_a_hypothesis_is_one_sentence(db, file):
    text = "We like tea. They like\n\nsoup."
    whole = db.score("model", text=text.replace("\n", " "), segment="line")["log10_probability"]
    assert db.rerank("model", lists((1, text)))["log10_probability"][0] == approx(whole.item())


def test_where_all_are_impossible_the_given_score_decides(db, caplog):
    db.train("mle", "tea", smoothing="mle")
    table = lists(("a", "soup we", 1.0), ("a", "tea we", 2.0))
    assert db.rerank("mle", table)["hypothesis"][0] == "tea we"
    assert "every hypothesis in 1 list" in caplog.text
    assert db.rerank("mle", table, weight=0)["combined_score"][0] == 2


def test_stupid_backoff_and_mixtures_score_each_hypothesis_alone(db):
    db.train("stupid", "tea", smoothing="stupid-backoff")
    db.train("unigram", "tea", order=1)
    db.mix("cached", "model", "unigram", cache=True, dev="tea")
    table = lists(*[(key, text) for key in "ab" for text in ("tea like we.", "we like tea.")])
    for model in ("stupid", "cached"):
        best = db.rerank(model, table)
        assert best["hypothesis"].to_list() == ["we like tea."] * 2
        assert best["log10_probability"][0] == approx(best["log10_probability"][1])


def test_a_length_bonus_offsets_the_liking_for_short_hypotheses(db):
    table = lists(("a", "tea."), ("a", "we like cold tea."))
    chosen = [db.rerank("model", table, length_bonus=bonus)["given_rank"][0] for bonus in (0, 2)]
    assert chosen == [1, 2]


def test_a_list_has_one_reference_on_any_of_its_rows(db):
    columns = ("id", "hypothesis", "reference")
    rows = [("a", "we soup tea", "we like tea"), ("a", "we like tea", None), ("b", "tea", None)]
    summary = db.rerank("model", lists(*rows, columns=columns), summary=True)
    assert summary.drop("bleu").rows() == [("before", 1, approx(1 / 3)), ("after", 1, 0)]
    with pytest.raises(LmsqlError, match="differs from an earlier reference"):
        db.rerank("model", lists(*rows, ("a", "x", "y"), columns=columns))


def test_reranking_lowers_the_error_rate_on_corrupted_sentences(novel, data):
    novel.train("reranker", "train")
    draw, rows = random.Random(0), []
    held_out = [line.split() for line in (data / "tokenized/test.txt").read_text().splitlines()]
    for key, words in enumerate([each for each in held_out if len(each) > 5][:300]):
        copies = [list(words) for _ in range(5)]
        at = draw.randrange(len(words) - 1)
        copies[1][at : at + 2] = words[at + 1], words[at]
        copies[2][at] = draw.choice(draw.choice(held_out))
        copies[3].insert(at, draw.choice(draw.choice(held_out)))
        del copies[4][at]
        draw.shuffle(copies)
        rows += [(key, " ".join(copy), " ".join(words)) for copy in copies]
    table = lists(*rows, columns=("id", "hypothesis", "reference"))
    summary = novel.rerank("reranker", table, summary=True)
    assert summary["error_rate"][1] < 0.8 * summary["error_rate"][0]
    assert summary["bleu"][1] > summary["bleu"][0]


def test_a_summary_warns_once_a_call_of_hypotheses_too_short_for_bleu(db, caplog):
    table = lists(("a", "we like", "we like tea"), columns=("id", "hypothesis", "reference"))
    for calls in (1, 2):
        db.rerank("model", table, summary=True)
        assert caplog.text.count("BLEU is 0") == calls
