import itertools
import random

import numpy as np
import polars as pl
import pytest
from polars.testing import assert_frame_equal
from scipy import stats

from lmsql import LmsqlError
from lmsql.engine.relations import relation, values
from lmsql.engine.render import statement


def repeated(**counts):
    words = [word for word, count in counts.items() for _ in range(count)]
    return "\n".join(" ".join(words[start : start + 1000]) for start in range(0, len(words), 1000))


def row(table, word):
    return table.row(by_predicate=pl.col("word") == word, named=True)


@pytest.fixture
def contrast(db, lines):
    """The row of a word used `a` times in `c` words, against `b` times in `d`."""

    def measure(a, c, b, d):
        lines("a", repeated(tea=a, other=c - a))
        lines("b", repeated(tea=b, other=d - b))
        return row(db.keywords("a", "b", top=0), "tea")

    return measure


@pytest.mark.parametrize(
    ("counts", "g2"),
    [
        ((540, 116_000, 7525, 5_451_382), 534.64),
        ((7, 10_000, 0, 100_000), 33.57),
        ((10, 100, 20, 1000), 13.5795),
        ((20, 1000, 10, 100), -13.5795),
    ],
)
def test_g2_has_its_reference_values(contrast, counts, g2):
    assert contrast(*counts)["g2"] == pytest.approx(g2, abs=0.005)


def test_log_ratio_has_the_sign_of_g2_for_an_absent_word(contrast):
    found = contrast(0, 100, 1, 10_000)
    assert found["g2"] < 0
    assert (found["log_ratio"], found["dispersion_a"]) == (pytest.approx(-1), None)


def test_log_odds_take_the_pooled_counts_as_prior(contrast):
    assert contrast(8, 20, 2, 40)["log_odds_z"] == pytest.approx(2.0277, abs=5e-5)


def test_dispersion_counts_every_part(db):
    parts = [repeated(tea=k, x=size - k) for k, size in enumerate([9, 10, 10, 10, 11], 1)]
    db.add("a", pl.DataFrame({"text": parts * 2}))
    db.add("b", pl.DataFrame({"text": ["tea x"] + ["x x"] * 9}))
    found = row(db.keywords("a", "b", top=0), "tea")
    assert (found["dispersion_a"], found["dispersion_b"]) == pytest.approx((0.18, 0.9))


def test_the_tails_of_t_agree_with_scipy(db):
    ts = [0, 1e-6, 0.5, 0.99, 1, 1.7, 2, 2.99, 3, 3.01, 5, 12, 30]
    grid = list(itertools.product(ts, [1, 1.5, 2, 4.3, 8.9, 9, 20, 115, 3000, 1e6]))
    columns = {"t": "double", "freedom": "double", "tests": "bigint"}
    tests = values("grid", columns, [[*point, 1] for point in grid])
    found = db.sql(statement(relation("keywords/p_values", tests=tests)))
    expected = 2 * stats.t.sf(found["t"], found["freedom"])
    np.testing.assert_allclose(found["p_value"], expected, rtol=2e-7)


def test_q_values_agree_with_scipy(db):
    draw, words = random.Random(0), [*(f"w{k}" for k in range(30)), "once", "only"]
    rates = []
    for name, size, slope in [("a", 10, 1), ("b", 35, 1.6)]:
        weights = [k**-slope for k in range(1, 31)]
        texts = [draw.choices(words[:30], weights, k=draw.randint(40, 200)) for _ in range(size)]
        # Two words with one outcome are still two tests.
        texts[0] += ["once", "only"]
        db.add(name, pl.DataFrame({"text": [" ".join(text) for text in texts]}))
        rates.append([[text.count(word) / len(text) for word in words] for text in texts])
    welch, pooled = stats.ttest_ind(*rates, equal_var=False), stats.ttest_ind(*rates)
    t = np.minimum(abs(welch.statistic), abs(pooled.statistic))
    expected = stats.false_discovery_control(2 * stats.t.sf(t, welch.df))
    found = db.keywords("a", "b", top=0)
    assert [row(found, word)["q_value"] for word in words] == pytest.approx(expected, rel=1e-7)


@pytest.fixture
def pair(db, lines):
    lines("a", "we like tea , and cake\n" * 200)
    lines("b", "we like soup , and bread\n" * 300 + "rare\n")
    return db


def test_it_lists_what_holds_up_on_both_sides(pair, caplog):
    assert pair.keywords("a", "b", top=2)["word"].to_list() == ["cake", "bread"]
    assert "2 of the 4 words that hold up" in caplog.text
    assert pair.keywords("a", "b").height == 4
    assert pair.keywords("a", "b", all=True).height == 8


def test_filters_change_no_measure(pair, file):
    kept = pair.keywords("a", "b", top=0, min_count=2, stopwords=file("we\nsoup\n"))
    whole = pair.keywords("a", "b", top=0)
    assert_frame_equal(kept, whole.filter(~pl.col("word").is_in(["we", "soup", "rare"])))


@pytest.mark.parametrize("punctuation", ["break", "drop", "keep"])
def test_the_macro_is_the_command_and_counts_as_ngrams_does(pair, punctuation):
    table = pair.keywords("a", "b", 2, top=0, punctuation=punctuation)
    macro = pair.sql(f"from keywords('a', 'b', n := 2, punctuation := '{punctuation}')")
    assert_frame_equal(table, macro)
    counts = pair.ngrams("a", 2, top=0, punctuation=punctuation).select("ngram", "count")
    assert set(table.filter(pl.col("count_a") > 0)[:, :2].rows()) == set(counts.rows())


def test_its_sql_gives_the_same_result(pair, cli):
    sql = cli("keywords", "a", "b", "--top", "3", "--show-sql").out
    assert_frame_equal(pair.sql(sql), pair.keywords("a", "b", top=3))


def test_texts_too_short_to_test_are_still_measured(db, lines, caplog):
    lines("a", "tea tea '; drop")
    lines("b", "soup")
    table = db.keywords("a", "b", punctuation="keep")
    assert table.height == table["q_value"].null_count() == 4
    assert "too short to test" in caplog.text


def test_a_text_with_no_words_is_refused(tea, lines):
    lines("marks", "! ?")
    with pytest.raises(LmsqlError, match="no words"):
        tea.keywords("tea", "marks")


def test_overlapping_sides_get_a_warning(pair, caplog):
    pair.split("a", shares="50/50")
    assert pair.keywords("a:train", "a:test").is_empty()
    assert "--all" in caplog.text
    assert "overlap" not in caplog.text
    pair.keywords("a", "a:test")
    assert "overlap: 100 sentences" in caplog.text
    pair.subset("a", "early", where="sentence <= 30", by="sentence")
    pair.subset("a", "late", where="sentence > 20", by="sentence")
    pair.keywords("a:early", "a:late")
    assert "overlap: 10 sentences" in caplog.text


def test_a_keyword_at_the_very_end_is_in_the_last_block(pair, lines):
    lines("c", "we like soup , and jam\n" * 200)
    blocks = pair.compare("c", "b", section="keyword_positions", top=1)["keyword_positions"]
    assert blocks.filter(word="jam").rows() == [("c", "jam", block, 4) for block in range(1, 51)]


def test_each_of_three_texts_is_set_against_the_others(pair, lines):
    lines("c", "we like jam , and cake\n" * 200)
    table = pair.compare("a", "b", "c", section="keywords", top=1)["keywords"]
    assert table["text", "word"].rows() == [("a", "tea"), ("b", "bread"), ("c", "jam")]
    blocks = pair.compare("a", "b", "c", section="keyword_positions", top=1)["keyword_positions"]
    assert blocks.filter(word="tea").rows() == [("a", "tea", block, 4) for block in range(1, 51)]


def test_the_second_texts_keywords_are_those_of_the_swapped_command(pair):
    table = pair.compare("a", "b", section="keywords")["keywords"].filter(text="b")
    assert_frame_equal(table.drop("text", "rank"), pair.keywords("b", "a").head(2))


def test_my_and_said_separate_the_novels(books):
    words = books.keywords("frankenstein", "monte-cristo")["word"]
    assert (words[0], words[-1]) == ("my", "said")


@pytest.mark.parametrize("size", [58, 10, 5])
@pytest.mark.slow
def test_a_books_own_chapters_have_no_keywords(books, data, size):
    name = f"drawn-{size}"
    documents = books.add(name, data / "books" / "monte-cristo.txt", chapters=True)["documents"][0]
    for seed in range(2):
        drawn = tuple(random.Random(seed).sample(range(1, documents + 1), size))
        books.subset(name, f"in{seed}", where=f"document in {drawn}")
        books.subset(name, f"out{seed}", where=f"document not in {drawn}")
        table = books.keywords(f"{name}:in{seed}", f"{name}:out{seed}", top=0)
        assert (table["g2"].abs() > 15.13).sum() > 20
        assert (table["q_value"] < 0.05).sum() <= 2
