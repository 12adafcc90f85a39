import random

import numpy as np
import polars as pl
import pytest
from polars.testing import assert_frame_equal
from scipy import special, stats

from lmsql import LmsqlError
from lmsql.engine.render import _environment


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


def test_the_normal_tails_agree_with_scipy(db):
    tails = _environment().from_string("{{ erfc('x') }}").render()
    found = db.sql(f"select x, {tails} as p from (select range / 4 as x from range(100))")
    np.testing.assert_allclose(found["p"], special.erfc(found["x"]), rtol=2e-7)


def test_q_values_are_chernoffs_bound_adjusted(db):
    draw, words = random.Random(0), [f"w{k}" for k in range(30)]
    rates = []
    for name, size, slope in [("a", 35, 1), ("b", 10, 1.6)]:
        weights = [k**-slope for k in range(1, 31)]
        texts = [draw.choices(words, weights, k=draw.randint(40, 200)) for _ in range(size)]
        texts[0] += ["rare"] * 2
        db.add(name, pl.DataFrame({"text": [" ".join(text) for text in texts]}))
        rates += [[text.count(word) / len(text) for word in words] for text in texts]
    z = stats.zscore(rates)
    total = z[35:].sum(axis=0)
    bounds = [
        10 * np.log(np.exp(t * z * np.sign(total)).mean(axis=0)) - t * abs(total)
        for t in 2.0 ** np.arange(-7, 4)
    ]
    p_values = 2 * stats.norm.sf(np.sqrt(-2 * np.min(bounds, axis=0).clip(max=0)))
    found = db.keywords("a", "b", top=0)
    expected = stats.false_discovery_control(p_values)
    assert [row(found, word)["q_value"] for word in words] == pytest.approx(expected, rel=1e-6)
    assert row(found, "rare")["q_value"] == 1


def test_a_group_gets_what_it_would_against_the_rest_as_a_text(db, caplog):
    own = {9: "tea", 10: "soup", 11: "jam"}
    texts = [f"we like {own[k]} " * (2 + n % 3) + "x " * n for k in own for n in range(12)]
    kinds = [k for k in own for _ in range(12)]
    db.add("c", pl.DataFrame({"text": [*texts, "none"], "kind": [*kinds, None]}))
    found = db.keywords("c", group_by="floor(kind * 1e0)")
    assert found.select("label", "word").rows() == [("9", "tea"), ("10", "soup"), ("11", "jam")]
    assert "Left out 1 document" in caplog.text
    db.subset("c", "one", where="kind = 10")
    db.subset("c", "rest", where="kind <> 10")
    every = db.keywords("c", group_by="kind", top=0).filter(label="10").drop("label")
    assert_frame_equal(every, db.keywords("c:one", "c:rest", top=0))
    with pytest.raises(LmsqlError, match="Cannot work out year"):
        db.keywords("c", group_by="year(kind)")


def test_an_empty_result_gives_its_reason(db, lines, caplog):
    lines("a", "tea\n" * 200)
    lines("b", "soup\n" * 200)
    assert db.keywords("a", "b").is_empty()
    assert "the counts of 2 words differ much" in caplog.messages[-1]
    db.keywords("a", "a")
    assert "no more than chance" in caplog.messages[-1]


@pytest.mark.slow
def test_the_decades_of_the_addresses(db, data):
    found = db.keywords(data / "addresses.csv.zst", group_by="year(date) // 10 * 10", top=100)
    assert {"rebellion", "secession"} <= set(found.filter(label="1860")["word"])
    assert "war" in found.filter(label="1940")["word"]
    assert found.filter(label="1980").height >= 25


@pytest.mark.slow
def test_long_documents_against_short_ones_have_no_keywords(db, data):
    db.add("book", data / "books" / "monte-cristo.txt", chapters=True)
    chapters = db.sql("select text from documents where chapter > 0 order by chapter")["text"]
    for seed in range(3):
        drawn = random.Random(seed).sample(list(chapters), 117)
        long = ["\n\n".join(drawn[k : k + 6]) for k in range(0, 60, 6)]
        sides = (pl.DataFrame({"text": each}) for each in (long, drawn[60:]))
        assert (db.keywords(*sides, top=0)["q_value"] < 0.05).sum() <= 2


@pytest.fixture
def pair(db, lines):
    lines("a", "we like tea , and cake\n" * 200)
    lines("b", "we like soup , and bread\n" * 300 + "rare\n")
    return db


def test_it_lists_what_is_significant_on_both_sides(pair, caplog):
    assert pair.keywords("a", "b", top=2)["word"].to_list() == ["cake", "bread"]
    assert "2 of the 4 significant words" in caplog.text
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
    assert "all=True" in caplog.text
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
    rate = pytest.approx(1000 / 6)
    assert blocks.filter(word="jam").rows() == [("c", "jam", k, 4, rate) for k in range(1, 51)]


def test_each_of_three_texts_is_set_against_the_others(pair, lines):
    lines("c", "we like jam , and cake\n" * 200)
    table = pair.compare("a", "b", "c", section="keywords", top=1)["keywords"]
    assert table["text", "word"].rows() == [("a", "tea"), ("b", "bread"), ("c", "jam")]
    blocks = pair.compare("a", "b", "c", section="keyword_positions", top=1)["keyword_positions"]
    rate = pytest.approx(1000 / 6)
    assert blocks.filter(word="tea").rows() == [("a", "tea", k, 4, rate) for k in range(1, 51)]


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


def test_a_title_page_does_not_hide_the_heroine(db):
    chapters = [repeated(emma=3 + k % 2, x=200) for k in range(20)]
    db.add("a", pl.DataFrame({"text": chapters}))
    db.add("titled", pl.DataFrame({"text": ["emma by by by by by", *chapters]}))
    db.add("b", pl.DataFrame({"text": [repeated(x=204)] * 20}))
    plain, titled = (db.keywords(name, "b", top=0) for name in ("a", "titled"))
    assert row(titled, "emma")["count_a"] == row(plain, "emma")["count_a"] + 1
    assert row(titled, "emma")["q_value"] == pytest.approx(row(plain, "emma")["q_value"])
    assert row(titled, "emma")["q_value"] < 0.001
    assert row(titled, "by")["q_value"] == 1


def test_editions_that_differ_in_a_stop_get_a_warning(db, file, caplog):
    a, b = (file(f"We met {title} Lee there. " * 200) for title in ("Mr.", "Mr"))
    for command in (db.keywords, lambda *texts: db.compare(*texts, section="keywords")):
        caplog.clear()
        command(a, b)
        assert "'mr.' and 'mr' differ only in a stop" in caplog.text
