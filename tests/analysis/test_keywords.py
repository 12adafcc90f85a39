import random

import numpy as np
import polars as pl
import pytest
from polars.testing import assert_frame_equal
from scipy import optimize, special, stats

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


def plain_q_values(counts, first):
    """The test as the manual gives it. `counts` has a row a word, and a column a sample."""
    sizes, totals = counts.sum(axis=0), counts.sum(axis=1)
    own, share = counts[:, :first].sum(axis=1), first / len(sizes)
    expected = totals * sizes[:first].sum() / sizes.sum()
    rest = special.xlogy(totals - own, (totals - own) / (totals - expected))
    g2 = 2 * (special.xlogy(own, own / expected) + rest)
    means = np.outer(totals / sizes.sum(), sizes)
    bursts = np.maximum(0, ((counts - means) ** 2 - means).sum(axis=1) / (means**2).sum(axis=1))
    scores = stats.zscore((counts - means) / np.sqrt(means + bursts[:, None] * means**2), axis=1)
    p_values = []
    for z, evidence, sign in zip(scores, g2, np.sign(own - expected), strict=True):

        def bound(at, z=z * sign):
            tilted = np.logaddexp(np.log(1 - share), np.log(share) + at[0] * z + at[1])
            return tilted.sum() - at[0] * z[:first].sum() - at[1] * first

        least = optimize.minimize(bound, [0, 0], bounds=[(0, 8), (None, None)]).fun
        p_values.append(stats.chi2.sf(min(-2 * least, evidence), 1) if evidence >= 3.84 else 1)
    weighted = p_values / np.sqrt(totals) * np.sqrt(totals).mean()
    return np.maximum(stats.false_discovery_control(np.minimum(weighted, 1)), p_values)


@pytest.mark.parametrize("sizes", [(22, 8), (6, 70)])
def test_q_values_are_those_of_the_formula(db, sizes):
    draw, words = random.Random(0), [f"w{k}" for k in range(40)]
    counts = []
    for name, size, slope in zip("ab", sizes, (1, 1.5), strict=True):
        texts = []
        for _ in range(size):
            weights = [k**-slope * draw.lognormvariate(0, 0.6) for k in range(1, 41)]
            texts.append(draw.choices(words, weights, k=draw.randint(100, 900)))
        texts[0] += ["rare"] * 2
        db.add(name, pl.DataFrame({"text": [" ".join(text) for text in texts]}))
        counts += [[text.count(word) for word in words] for text in texts]
    found = db.keywords("a", "b", top=0)
    expected = plain_q_values(np.array(counts).T, sizes[0])
    assert 5 < (expected < 0.05).sum() < 35
    ours = [row(found, word)["q_value"] for word in words]
    assert np.log(ours) == pytest.approx(np.log(expected), rel=0.04, abs=0.1)
    assert row(found, "rare")["q_value"] == 1


@pytest.fixture
def shelf(db):
    """Twelve books in chapters. Those of kind a say "she", and one of them has a heroine."""
    draw, rows = random.Random(0), []
    for book in range(12):
        for chapter in range(12):
            own = {"she": draw.randint(8, 12) if book < 6 else 1, "emma": 9 * (book == 0)}
            text = repeated(**own, x=draw.randint(100, 140)) + " ."
            rows.append((f"{book}#{chapter}", "ab"[book // 6], book // 3, text))
    chapters = pl.DataFrame(rows, ["id", "kind", "author", "text"], orient="row")
    db.add("chapters", chapters)
    books = chapters.group_by(pl.col("id").str.split("#").list.first(), "kind", maintain_order=True)
    db.add("books", books.agg(pl.col("text").str.join("\n\n")))
    return db


def test_chapters_change_no_verdict(shelf, caplog):
    whole, divided = (shelf.keywords(name, group_by="kind") for name in ("books", "chapters"))
    assert_frame_equal(whole, divided)
    assert whole.filter(label="a")["word", "significant"].rows() == [("she", True), ("emma", False)]
    assert "Samples: 6 files or rows of a, 6 files or rows of b." in caplog.text
    findings = (
        shelf.compare(name, group_by="kind", section="findings") for name in ("books", "chapters")
    )
    assert_frame_equal(*(each["findings"] for each in findings))


def test_the_user_names_the_samples(shelf, caplog):
    by_chapter = shelf.keywords("chapters", group_by="kind", sample_by="id")
    assert row(by_chapter, "emma")["significant"]
    assert not shelf.keywords("chapters", group_by="kind", sample_by="author")["significant"].any()
    assert "2 values of 'author' of a" in caplog.text


def test_a_small_group_leaves_the_large_ones_their_works(shelf, caplog):
    groups = "if(id like '11#%', 'c', kind)"
    table = shelf.keywords("chapters", group_by=groups)
    assert_frame_equal(
        table.filter(label="a"), shelf.keywords("chapters", group_by="kind").filter(label="a")
    )
    assert table.filter(label="c")["q_value"].is_not_null().all()
    assert "Other samples: 12 documents of c" in caplog.text
    summary = shelf.compare("chapters", group_by=groups, section="summary")["summary"]
    assert summary["samples", "sample_kind"].rows() == [(6, "work"), (5, "work"), (12, "document")]


def test_a_condition_applies_to_each_text(shelf):
    for name in ("books", "chapters"):
        shelf.subset(name, "b", where="kind = 'b'")
    texts, parts = ("books", "chapters"), ("books:b", "chapters:b")
    assert_frame_equal(shelf.keywords(*texts, where="kind = 'b'"), shelf.keywords(*parts))
    chosen = shelf.compare(*texts, where="kind = 'b'", section="summary")
    stored = shelf.compare(*parts, section="summary")
    assert_frame_equal(chosen["summary"].drop("text"), stored["summary"].drop("text"))
    assert "--where" in chosen.commands["summary"]


@pytest.mark.parametrize("n", [1, 2])
def test_derived_tables_change_no_keyword(shelf, n):
    scanned = shelf.keywords("chapters", n=n, group_by="kind", top=0)
    shelf.index("chapters")
    assert_frame_equal(shelf.keywords("chapters", n=n, group_by="kind", top=0), scanned)


def test_a_group_gets_what_it_would_against_the_rest_as_a_text(db, caplog):
    own = {9: "tea", 10: "soup", 11: "jam"}
    texts = [f"we like {own[k]} " * (2 + n % 3) + "x " * n for k in own for n in range(12)]
    kinds = [k for k in own for _ in range(12)]
    db.add("c", pl.DataFrame({"text": [*texts, "none"], "kind": [*kinds, None]}))
    found = db.keywords("c", group_by="floor(kind * 1e0)")
    assert found.filter("significant")["label", "word"].rows() == [
        ("9", "tea"),
        ("10", "soup"),
        ("11", "jam"),
    ]
    assert "Left out 1 document" in caplog.text
    db.subset("c", "one", where="kind = 10")
    db.subset("c", "rest", where="kind <> 10")
    every = db.keywords("c", group_by="kind", top=0).filter(label="10").drop("label")
    assert_frame_equal(every, db.keywords("c:one", "c:rest", top=0))
    with pytest.raises(LmsqlError, match="Cannot work out year"):
        db.keywords("c", group_by="year(kind)")


def test_the_strongest_are_shown_with_the_reason_why_none_passes(db, lines, caplog):
    lines("a", "tea\n" * 200)
    lines("b", "soup\n" * 200)
    assert db.keywords("a", "b")["word", "significant"].rows() == [("tea", False), ("soup", False)]
    assert "the counts of 2 words differ much" in caplog.messages[-1]
    db.keywords("a", "a")
    assert "no more than chance" in caplog.messages[-1]


@pytest.mark.slow
def test_the_decades_of_the_addresses(db, data):
    found = db.keywords(data / "addresses.csv.zst", group_by="year(date) // 10 * 10", top=0)
    found = found.filter("significant")
    assert {"rebellion", "secession"} <= set(found.filter(label="1860")["word"])
    assert "war" in found.filter(label="1940")["word"]
    sizes = [found.filter(label=decade).height for decade in ("1860", "1940", "1980")]
    assert sizes == pytest.approx([131, 117, 385], rel=0.2)


@pytest.mark.slow
def test_madison_says_whilst_and_speakers_say_you(books, data):
    found = books.keywords(
        data / "federalist.csv", group_by="author", where="author in ('madison', 'hamilton')", top=0
    ).filter("significant", label="madison")
    assert "whilst" in found["word"]
    assert found.height == pytest.approx(35, rel=0.2)
    spoken = books.keywords("frankenstein@speech", "frankenstein@narration")
    assert row(spoken, "you")["significant"]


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
    marked = pair.keywords("a", "b", top=5)["significant"]
    assert (marked.len(), marked.sum()) == (5, 4)
    assert "Only 4 words passed" in caplog.text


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
    assert not pair.keywords("a:train", "a:test")["significant"].any()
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
    assert_frame_equal(table.drop("text", "rank").head(2), pair.keywords("b", "a").head(2))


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
    assert row(titled, "emma")["q_value"] < 0.001
    assert not row(titled, "by")["significant"]


def test_editions_that_differ_only_in_a_stop_have_no_keywords(db, file, caplog):
    a, b = (file(f"We met {title} Lee there. " * 200) for title in ("Mr.", "Mr"))
    for n in (1, 2):
        assert not db.keywords(a, b, n, top=0)["g2"].abs().sum()
    assert row(db.keywords(a, b), "mr")["count_a"] == 200
    assert "'mr.' and 'mr' differ only in a stop" in caplog.text
    assert not db.compare(a, b, section="keywords")["keywords"]["significant"].any()
    assert row(db.keywords(a, a), "mr.")["count_a"] == 200


def test_a_stop_is_the_editions_only_if_each_work_keeps_to_one_spelling(db):
    def shelf(titles):
        books = [f"We met {title} Lee at St. Ives and on Main St today. " * 20 for title in titles]
        return pl.DataFrame({"text": books})

    found = db.keywords(shelf(["Mr"] + ["Mr."] * 5), shelf(["Mr."] * 6), top=0)
    assert {"mr", "st", "st."} <= set(found["word"])
    assert not found["g2"].abs().sum()
