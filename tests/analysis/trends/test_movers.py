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
        assert db.trends("a", by=shuffled).height <= 2
    assert "all=True lists" in caplog.text
