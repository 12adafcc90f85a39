"""A theme is a text's own only if that holds over the samples."""

import random

import duckdb
import polars as pl
import pytest

from lmsql.analysis.comparison import themes

SHARED = ["law", "farm", "war", "bank", "song", "road", "mine"]


def work(seed, names):
    """A passage of 300 words on each theme."""
    draw = random.Random(seed)
    vocabularies = ([name + letter for letter in "abcdefghijkl"] for name in names)
    return " ".join(
        " ".join(draw.choices(words, k=10)).capitalize() + "."
        for words in vocabularies
        for _ in range(30)
    )


def test_a_theme_of_many_works_is_listed_and_one_of_a_single_work_is_not(db, monkeypatch, tmp_path):
    monkeypatch.chdir(tmp_path)
    monkeypatch.setattr(themes, "THEMES", 9)
    sailing = [work(k, [*SHARED, "sea", "sea"]) for k in range(8)]
    others = [work(k, SHARED) for k in range(8, 15)] + [work(15, ["ice"] * 20)]
    db.add("a", pl.DataFrame({"text": sailing}), language="en")
    db.add("b", pl.DataFrame({"text": others}), language="en")
    comparison = db.compare("a", "b", section="themes")
    [row] = comparison["themes"].to_dicts()
    assert (row["text"], {word[:3] for word in row["theme"].split()}) == ("a", {"sea"})
    assert (row["share"], row["share_elsewhere"]) == pytest.approx((2 / 9, 0), abs=0.02)
    assert duckdb.sql(comparison.sql["themes"]).pl().equals(comparison["themes"])


def test_short_texts_are_told_what_themes_need(db, file, caplog):
    assert db.compare(file("One."), file("Two."), section="themes")["themes"].is_empty()
    assert "Themes need two texts of 7,500 words" in caplog.text
