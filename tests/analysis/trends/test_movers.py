import random

import polars as pl
import pytest
from scipy import stats

from lmsql.core.errors import LmsqlError


def test_tau_and_its_test_agree_with_scipy(db):
    draw, words = random.Random(0), list("abcdefgh")
    years = [draw.randint(1, 11) for _ in range(40)]
    texts = [
        draw.choices(words, [y, 12 - y, 1, 1, 3, 0.5, 0.5, 9], k=draw.choice([10, 20]))
        for y in years
    ]
    db.add("c", pl.DataFrame({"text": [" ".join(each) for each in texts], "year": years}))
    tests = [stats.kendalltau(years, [t.count(word) / len(t) for t in texts]) for word in words]
    found = db.trends("c", by="year", top=0).sort("term")
    assert found["tau"].to_list() == pytest.approx([each.statistic for each in tests])
    expected = stats.false_discovery_control([each.pvalue for each in tests])
    assert found["q_value"].to_list() == pytest.approx(expected, rel=1e-6)
    assert db.trends("c", by="year", top=2)["term"].to_list() == ["a", "b"]


def test_categories_cannot_rise(db):
    with pytest.raises(LmsqlError, match="have no order"):
        db.trends(pl.DataFrame({"text": list("abc"), "kind": list("xyz")}), by="kind")


@pytest.mark.slow
def test_shuffled_dates_give_no_trends(db, data, caplog):
    db.add("a", data / "addresses.csv.zst")
    assert "americans" in db.trends("a", by="date")["term"]
    for seed in range(5):
        shuffled = f"md5_number_lower('{seed}:' || document) % 1000"
        assert db.trends("a", by=shuffled)["significant"].sum() <= 2
    assert "marked as not significant" in caplog.text


def rising(years, **columns):
    texts = ["up " * year + "down " * (40 - year) + "x " * (year * 7 % 5 + 5) for year in years]
    return pl.DataFrame({"text": texts, "year": years, **columns})


def test_one_authors_documents_are_one_sample(db, caplog):
    db.add("c", rising(range(1, 31), author=[year // 8 for year in range(30)]))
    found = db.trends("c", by="year")
    assert found.select("term", "significant").rows() == [
        ("up", True),
        ("x", False),
        ("down", True),
    ]
    by_author = db.trends("c", by="year", sample_by="author", top=2)
    assert by_author.select("term", "tau", "significant").rows() == [
        ("up", 1, False),
        ("down", -1, False),
    ]
    assert "Samples: 4 values of 'author'" in caplog.text
    assert "none rose or fell significantly" in caplog.text


def test_each_group_has_its_own_rising_words(db, caplog):
    years = [*range(1, 11), *range(1, 11), 1]
    db.add("c", rising(years, side=[*"a" * 10, *"b" * 10, "c"]))
    found = db.trends("c", by="if(side = 'a', year, -year)", group_by="side", top=2)
    assert found.select("label", "term").rows() == [
        *(("a", "up"), ("a", "down")),
        *(("b", "down"), ("b", "up")),
    ]
    assert "left out: 'c'" in caplog.text


def test_by_position_words_rise_within_each_work(db):
    work = "".join("up " * k + "x " * (10 - k) for k in range(10))
    found = db.trends(pl.DataFrame({"text": [work] * 6}), bins=10)
    assert found.select("term", "tau").rows() == [("up", 1), ("x", -1)]
