import random

import numpy as np
import polars as pl
import pytest
from scipy import stats
from scipy.cluster import hierarchy
from scipy.spatial.distance import pdist

from lmsql.core.errors import LmsqlError

WORDS = ["id", *"abcdefg"]


@pytest.fixture
def texts(db):
    draw = random.Random(0)
    styles = {"ann": [9, 8, 7, 1, 1, 1, 1, 1], "bo": [1, 1, 1, 9, 8, 7, 1, 1], "<b>": [3] * 8}
    rows = [
        (a, draw.choices(WORDS, w, k=draw.randint(150, 300)))
        for a, w in styles.items()
        for _ in range(3)
    ]
    db.add(
        "c", pl.DataFrame({"author": [a for a, _ in rows], "text": [" ".join(t) for _, t in rows]})
    )
    return [text for _, text in rows]


@pytest.mark.parametrize("measure", ["cosine", "burrows"])
def test_distances_and_the_tree_agree_with_scipy(db, texts, measure, caplog):
    top = sorted(WORDS, key=lambda word: -sum(text.count(word) for text in texts))[:6]
    z = stats.zscore([[text.count(word) / len(text) for word in top] for text in texts], ddof=1)
    expected = pdist(z, "cosine") if measure == "cosine" else pdist(z, "cityblock") / 6
    options = {"words": 6, "measure": measure}
    assert db.cluster("c", section="distances", **options)["distance"].to_list() == pytest.approx(
        expected
    )
    tree = db.cluster("c", section="tree", **options)
    assert tree["height"].to_list() == pytest.approx(hierarchy.ward(expected)[:, 2])
    assert sorted([*tree["left_node"], *tree["right_node"]]) == [*range(-9, 0), *range(1, 8)]
    nearest = db.cluster("c", label="author", **options)
    assert nearest["label"].equals(nearest["nearest_label"], check_names=False)
    assert "9 have that label nearest" in caplog.text


def test_three_groups_are_mapped_at_their_distances(db, texts):
    options = {"group_by": "author", "measure": "burrows"}
    points = db.cluster("c", section="map", **options)
    assert points["id"].to_list() == ["<b>", "ann", "bo"]
    distances = db.cluster("c", section="distances", **options)["distance"]
    assert pdist(points.select("x", "y").to_numpy()) == pytest.approx(distances.to_list())


def test_a_large_map_is_the_same(db, texts, monkeypatch):
    whole = db.cluster("c", section="map").select("x", "y").to_numpy()
    monkeypatch.setattr("lmsql.analysis.styles.clusters._MOST_IN_FULL", 0)
    np.testing.assert_allclose(db.cluster("c", section="map").select("x", "y"), whole, atol=1e-8)


def test_the_matrix_and_culling(db):
    db.add("c", pl.DataFrame({"text": ["id id a b", "id a a , a", "id b b rare", "!"]}))
    counts = db.cluster("c", section="matrix", counts=True, cull=50)
    assert counts.drop("document", "id", "label").to_dict(as_series=False) == {
        "a": [1, 3, 0],
        "id_": [2, 1, 1],
        "b": [1, 0, 2],
    }
    assert db.cluster("c", section="matrix")["rare"].to_list() == [0, 0, 0.25]


def test_several_texts_are_labelled_by_their_names(db, lines):
    for name, text in {"a": "x x y", "b": "x x x y", "c": "y y x z"}.items():
        lines(name, text)
    assert db.cluster("a", "b", "c").select("document", "label", "nearest_label").row(0) == (
        1,
        "a",
        "b",
    )
    with pytest.raises(LmsqlError, match="needs 3 documents"):
        db.cluster("a", "b")


def test_classify_by_delta_takes_the_nearest_label(db, texts, caplog):
    db.subset("c", "train", where="document % 3 > 0")
    db.subset("c", "test", where="document % 3 = 0")
    options = {"train": "c:train", "label": "author", "method": "delta"}
    assert db.classify("c:test", **options)["predicted"].to_list() == ["ann", "bo", "<b>"]
    assert "Accuracy 100.0%" in caplog.text
    assert db.classify("c:test", by="label", measure="burrows", **options).height == 9
    with pytest.raises(LmsqlError, match="trains no model"):
        db.classify("c:test", order=2, **options)


@pytest.mark.slow
@pytest.mark.parametrize("section", ["tree", "map"])
def test_labels_stay_text_in_a_chart(cli, texts, tmp_path, section):
    chart = tmp_path / "chart.svg"
    assert (
        cli("cluster", "c", "--label", "author", "--section", section, "--output", chart).code == 0
    )
    assert "&lt;b&gt;" in chart.read_text()
    assert "<b>" not in chart.read_text()


@pytest.mark.slow
def test_most_books_lie_nearest_to_their_authors_others(db, data):
    db.add("books", data / "library" / "volume-1.jsonl.zst")
    for measure, expected in [("cosine", 46), ("burrows", 43)]:
        nearest = db.cluster("books", label="author", measure=measure)
        assert nearest["label"].is_duplicated().sum() == 62
        assert abs((nearest["label"] == nearest["nearest_label"]).sum() - expected) <= 2


def test_groups_reach_across_texts_and_may_be_the_corpora(db, texts):
    for name, author in (("one", "ann"), ("two", "bo"), ("three", "<b>")):
        own = db.sql(
            "select text, author from documents where corpus = 'c' and author = $a", {"a": author}
        )
        db.add(name, own)
    options = {"section": "distances", "measure": "burrows"}
    expected = sorted(db.cluster("c", group_by="author", **options)["distance"])
    for column in ("author", "corpus"):
        found = db.cluster("one", "two", "three", group_by=column, **options)
        assert sorted(found["distance"]) == pytest.approx(expected)
