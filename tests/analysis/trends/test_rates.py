import datetime

import numpy as np
import polars as pl
import pytest
from polars.testing import assert_frame_equal

from lmsql.core.errors import LmsqlError, UsageError


def dated(*values, text="tea x"):
    return pl.DataFrame({"text": [text] * len(values), "date": values})


def test_by_position_each_use_falls_in_its_part(db, lines, cli):
    lines("c", "a b a x , x\nx x x x a b")
    found = db.trends("c", "a", "a b", bins=3)
    assert " ".join(found.columns) == "term period count words per_million low high documents"
    assert found["count"].to_list() == [2, 0, 1, 1, 0, 1]
    assert found["words"].to_list() == [4, 3, 4] * 2
    assert found.select(pl.col("per_million").is_between("low", "high").all()).item()
    assert_frame_equal(db.sql(db.show_sql(lambda db: db.trends("c", "a", "a b", bins=3))), found)
    assert "a  ██__▄▄  up to 500,000" in cli("trends", "c", "a", "--bins", "3").out


def test_a_period_with_no_text_is_a_gap(db, cli, caplog):
    db.add("c", dated(1801, 1809, 1812, None, 1835))
    found = db.trends("c", "tea", "tae", by="date", bin=10)
    assert found.filter(term="tea").select("period", "count", "documents").rows() == [
        (1800, 2, 2),
        (1810, 1, 1),
        (1830, 1, 1),
    ]
    assert found.filter(term="tae")["count"].to_list() == [0, 0, 0]
    assert "Did you mean 'tea'?" in caplog.text
    assert "Left out 1 document with no 'date'" in caplog.text
    assert "tea  ████  ██" in cli("trends", "c", "tea", "--by", "date", "--bin", "10").out


@pytest.mark.parametrize(
    ("values", "bin", "periods"),
    [
        (["12/25/1861", "3/4/1862"], "month", ["1861-12", "1862-03"]),
        (["25.12.1861", "3.4.1862"], "month", ["1861-12", "1862-04"]),
        (["1/2/1861", "3/4/1872"], "decade", [1860, 1870]),
        (["March 1861", "Mon, 4th Sept. 1865", "1870", "n.d."], "year", [1861, 1865, 1870]),
        (
            ["Dec. 3, 1861", "1862-01-05T10:00:00Z"],
            None,
            [datetime.date(1861, 12, 3), datetime.date(1862, 1, 5)],
        ),
        ([datetime.date(1861, 3, 4), datetime.date(1880, 1, 1)], 25, [1850, 1875]),
        ([0.3, 0.25, -0.1], 0.1, [-0.1, 0.2, 0.3]),
        (["b", "a"], None, ["b", "a"]),
        ([18991231, 19020300, 19150000], "decade", [1890, 1900, 1910]),
        ([20200229, 20200301], None, [datetime.date(2020, 2, 29), datetime.date(2020, 3, 1)]),
        ([20200229, 20200301], 1000, [20200000]),
        (["20190704T120000Z", "20190804120000", "201909"], "month", [f"2019-0{m}" for m in "789"]),
        ([999999999.0, 1600000000.5, 1.7e12], "month", ["2001-09", "2020-09", "2023-11"]),
        (["Fri Oct 10 20:19:24 +0000 2014", "Sun May  3 01:02:03 EDT 2015"], "year", [2014, 2015]),
        (
            [
                "May 4, 2020 Monday 10:15 AM GMT",
                "June 7, 2020 Sunday, Late Edition - Final",
                "9:15 PM · Jul 3, 2020",
                "August 2, 2020 at 9:15 pm",
            ],
            "month",
            [f"2020-0{month}" for month in "5678"],
        ),
    ],
)
def test_values_are_read_as_people_type_them(db, values, bin, periods):
    assert db.trends(dated(*values), "tea", by="date", bin=bin)["period"].to_list() == periods


@pytest.mark.parametrize(
    ("values", "bin", "cause"),
    [
        (["1/2/1861", "3/4/1872"], "month", "may have the day or the month first"),
        (["25/1/1861", "1/25/1861", "1/2/1861"], "month", "has the day first and"),
        (["12/25/61", "1/2/1861"], "year", "'12/25/61' in 'date' is no number, nor a date"),
        (["March 1861", "April 1861", "spring"], None, "'spring'"),
        (["March 1861", "1862"], "month", "'1862' in 'date' has no month"),
        (["1/2/75", "12/25/61"], None, "a year of four digits"),
        ([1861, 1862], "week", "`bin` takes"),
    ],
)
def test_a_doubtful_value_is_named(db, values, bin, cause):
    with pytest.raises(LmsqlError, match=cause):
        db.trends(dated(*values), "tea", by="date", bin=bin)


def test_a_category_counts_each_use_once(db, lines, file, caplog):
    lines("c", "the civil war and armies , war tax")
    listed = "Term;Category\nwar;War\ncivil war;War\narm*;War\narmies;War\ntax;Money\nzz;None\n"
    found = db.trends("c", dictionary=file(listed, "d.csv"), bins=1)
    assert found.select("term", "count").rows() == [("War", 3), ("Money", 1), ("None", 0)]
    assert "No term of the category 'None'" in caplog.text


def test_a_pattern_and_an_expression(db):
    found = db.trends(dated(1, 2, 3, text="tea or soup"), '"tea|soup"', cql=True, by="date > 1")
    assert found.select("period", "count").rows() == [("false", 2), ("true", 4)]
    with pytest.raises(UsageError, match="`bin` joins"):
        db.trends(dated(1), "tea", bin=10)


@pytest.mark.slow
@pytest.mark.parametrize(("shape", "documents", "mean"), [(0.3, 10, 3), (1, 30, 10), (0.5, 5, 20)])
def test_intervals_cover_in_bursty_corpora(db, shape, documents, mean):
    rng, terms, periods = np.random.default_rng(0), [f"w{k}" for k in range(60)], 12
    sizes = rng.integers(3000, 9000, periods * documents)
    rate = mean / 6000
    counts = rng.poisson(rate * sizes[:, None] * rng.gamma(shape, 1 / shape, (len(sizes), 60)))
    texts = [
        "".join(f"{term} " * n for term, n in zip(terms, row, strict=True))
        + "x " * (size - row.sum())
        for row, size in zip(counts, sizes, strict=True)
    ]
    db.add(
        "c",
        pl.DataFrame({"text": texts, "t": np.arange(len(texts)) % periods}),
        tokenizer="whitespace",
    )
    found = db.trends("c", terms, by="t")
    assert 0.92 <= ((found["low"] <= 1e6 * rate) & (1e6 * rate <= found["high"])).mean() <= 0.98


@pytest.mark.slow
def test_slavery_in_the_addresses(db, data):
    found = db.trends(data / "addresses.csv.zst", "slavery", by="date", bin="decade")
    rows = found.filter(pl.col("period").is_between(1840, 1870)).select("count", "documents").rows()
    # One of the 49 is in single quotes, which a search for [a-z']+ misses.
    assert rows == [(7, 1), (49, 7), (46, 8), (13, 6)]


@pytest.mark.slow
@pytest.mark.parametrize("by", [{}, {"by": "date", "bin": "month"}, {"by": "id || 'a'"}])
@pytest.mark.parametrize("terms", [["<b>&"], ["<b>&", "a", "b", "constructor"]])
def test_terms_stay_text_in_a_chart(db, tmp_path, by, terms):
    db.add("c", dated("May 1861", "June 1861", "May 1862", text="<b>& a"), tokenizer="whitespace")
    db.trends("c", terms, chart=tmp_path / "chart.html", **by)
    page = (tmp_path / "chart.html").read_text()
    assert "&lt;b&gt;&amp;" in page
    assert "<b>" not in page


def test_expressions_and_sorting_read_typed_dates_too(db):
    db.add("c", dated("1/2/1875", "12/25/1861", "n.d.", "March 1880"))
    assert db.trends("c", "tea", by="year(date) // 10")["period"].to_list() == [186, 187, 188]
    assert db.trends(dated(1600000000, 19100303), "tea", by="year(date)")["period"][-1] == 2020
    assert db.concordance("c", "tea", sort="date")["document"].to_list() == [2, 1, 4, 3]


def test_chapters_that_share_a_heading_stay_apart(db, file):
    chapters = [f"CHAPTER {number}\n\n{'We like tea. ' * 200}\n\n" for number in ("I", "II", "III")]
    db.add("one", file("".join(chapters)), chapters=True)
    assert db.trends("one", "tea", by="heading")["count"].to_list() == [200] * 3
    db.add("two", file("".join(chapters * 2)), chapters=True)
    assert db.trends("two", "tea", by="heading")["count"].to_list() == [200] * 6


def test_by_position_several_works_have_their_plots_averaged(db, caplog):
    db.add("c", pl.DataFrame({"text": ["a x x b", "a x x x " + "x " * 11 + "b"]}))
    found = db.trends("c", "a", "b", bins=2)
    assert found.select("count", "words", "documents").rows()[:2] == [(2, 10, 2), (0, 10, 0)]
    mean = 1e6 * (1 / 2 + 1 / 8) / 2
    assert found["per_million"].to_list() == pytest.approx([mean, 0, 0, mean])
    assert "the own rates of 2 works" in caplog.text


def test_chapters_change_neither_rates_nor_intervals(db, file):
    for book in range(6):
        chapters = (
            f"CHAPTER {n}\n\n{('We like' + ' tea' * book * n + '. ') * 200}" for n in (1, 2, 3)
        )
        folder = file("\n\n".join(chapters), f"book{book}.txt").parent
    db.add("whole", folder / "book*.txt")
    db.add("divided", folder / "book*.txt", chapters=True)
    assert db.measure("divided").height == 18
    for options in ({"bins": 4}, {"by": "source[-5] > '2'"}):
        tables = [
            db.trends(name, "tea", **options).drop("documents") for name in ("whole", "divided")
        ]
        assert_frame_equal(*tables)


def test_groups_and_a_condition(db, cli):
    texts = ["tea x", "tea tea", "x x", "tea x x x", "tea"]
    db.add("c", pl.DataFrame({"text": texts, "year": [1, 2, 2, 3, 3], "side": [*"aabb", None]}))
    found = db.trends("c", "tea", "tea x", by="year", group_by="side")
    assert found.columns[:3] == ["label", "term", "period"]
    rows = found.filter(term="tea").select("label", "period", "count", "words").rows()
    assert rows == [("a", 1, 1, 2), ("a", 2, 2, 2), ("b", 2, 0, 2), ("b", 3, 1, 4)]
    assert found.filter(term="tea x")["count"].to_list() == [1, 0, 0, 1]
    assert db.trends("c", "tea", bins=2, where="side = 'a'")["count"].to_list() == [2, 1]
    assert db.trends("c", "tea", bins=1, group_by="side")["count"].to_list() == [3, 1]
    assert "tea: b    __██" in cli("trends", "c", "tea", "--by", "year", "--group-by", "side").out


def test_an_interval_is_wider_over_authors_than_over_their_documents(db, caplog):
    texts = ["tea " * (1 + k // 10 * 9) + "x " * 500 for k in range(30)]
    db.add("c", pl.DataFrame({"text": texts, "year": [1] * 30, "author": np.arange(30) // 10}))
    rows, authors = (
        db.trends("c", "tea x", "tea", by="year", sample_by=by) for by in (None, "author")
    )
    assert rows["per_million"].to_list() == authors["per_million"].to_list()
    assert authors["high"][1] - authors["low"][1] > 4 * (rows["high"][1] - rows["low"][1])
    assert "Samples: 30 files or rows" in caplog.text
    assert "Samples: 3 values of 'author'" in caplog.text


def test_weights_scale_a_rate_and_its_interval(db, file):
    db.add(
        "c", pl.DataFrame({"text": ["good " * k + "x " * 50 for k in range(8)], "t": [1, 2] * 4})
    )
    listed = file("category,term,weight\none,good,1\nhalf,good,0.5\nbad,good,-2\n", "d.csv")
    one, half, bad = db.trends("c", dictionary=listed, by="t").partition_by("term")
    assert bad.select("count", "uses").rows() == [(-24, 12), (-32, 16)]
    figures = ["per_million", "low", "high"]
    assert_frame_equal(half[figures] * 2, one[figures])
    assert (bad["low"] + bad["high"]).to_list() == pytest.approx(list(-4 * one["per_million"]))
    assert (bad["low"] < bad["per_million"]).all()


def test_stored_blocks_give_what_a_scan_does(db, monkeypatch):
    rng = np.random.default_rng(0)
    db.add("c", pl.DataFrame({"text": [" ".join(rng.choice([*"ab,."], 2500)) for _ in range(6)]}))
    questions = [{}, {"bins": 7}, {"by": "document"}, {"where": "document > 3"}]
    scanned = [db.trends("c", "a", "a b", **each) for each in questions]
    monkeypatch.setattr("lmsql.corpus.derived.segments.FEWEST_TOKENS", 0)
    for question, expected in zip(questions, scanned, strict=True):
        assert_frame_equal(db.trends("c", "a", "a b", **question), expected)
    assert list(db.path.glob("data/*/blocks-*"))


@pytest.mark.slow
@pytest.mark.parametrize(("shape", "mean"), [(0.5, 5), (2, 10)])
def test_intervals_cover_with_two_periods_of_three_uneven_documents(db, shape, mean):
    rng, terms, held = np.random.default_rng(0), [f"w{k}" for k in range(200)], []
    sizes, rate = np.array([10, 30, 140, 100, 15, 40]) * 1500, mean / 90_000
    for _ in range(4):
        counts = rng.poisson(rate * sizes[:, None] * rng.gamma(shape, 1 / shape, (6, len(terms))))
        texts = [
            "".join(f"{term} " * n for term, n in zip(terms, row, strict=True))
            + "x\n" * (size - row.sum())
            for row, size in zip(counts, sizes, strict=True)
        ]
        frame = pl.DataFrame({"text": texts, "t": [1, 1, 1, 2, 2, 2]})
        found = db.trends(frame, terms, by="t", tokenizer="whitespace")
        held += list((found["low"] <= 1e6 * rate) & (1e6 * rate <= found["high"]))
    assert 0.92 <= np.mean(held) <= 0.98
