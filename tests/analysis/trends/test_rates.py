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
    assert db.concordance("c", "tea", sort="date")["document"].to_list() == [2, 1, 4, 3]


def test_chapters_that_share_a_heading_stay_apart(db, file):
    chapters = [f"CHAPTER {number}\n\n{'We like tea. ' * 200}\n\n" for number in ("I", "II", "III")]
    db.add("one", file("".join(chapters)), chapters=True)
    assert db.trends("one", "tea", by="heading")["count"].to_list() == [200] * 3
    db.add("two", file("".join(chapters * 2)), chapters=True)
    assert db.trends("two", "tea", by="heading")["count"].to_list() == [200] * 6
