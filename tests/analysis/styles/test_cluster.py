import random
import re
from collections import Counter

import numpy as np
import polars as pl
import pytest
from polars.testing import assert_frame_equal
from scipy import stats
from scipy.cluster import hierarchy
from scipy.spatial.distance import pdist

from lmsql.analysis.styles.trees import Branch, newick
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


def groups_of(merges, leaves):
    groups = [frozenset([leaf]) for leaf in range(leaves)]
    for left, right, *_ in merges:
        groups.append(groups[int(left)] | groups[int(right)])
    return groups[leaves:]


def test_the_consensus_has_the_branches_of_most_trees(db, texts):
    votes = Counter()
    for words in range(2, 9):
        distances = db.cluster("c", section="distances", words=words)["distance"].clip(0)
        votes.update(groups_of(hierarchy.ward(distances.to_numpy()), 9))
    table = db.cluster("c", section="consensus", words=8)
    found = {frozenset(int(k) - 1 for k in ids): s for ids, s in table["ids", "support"].rows()}
    assert found == {group: count / 7 for group, count in votes.items() if count > 3}
    assert min(found.values()) < 1
    for parent, ids in table["parent", "ids"].rows()[:-1]:
        assert set(ids) < set(table["ids"][parent - 1])


def test_newick_has_quoted_names_and_lengths_or_support():
    names = ["Austen", "O'Brien, (vol: 2)", "a_b"]
    assert newick([Branch([0, 1], 1), Branch([2, 3], 2.5)], names) == (
        "('a_b':2.500000000,(Austen:1.000000000,'O''Brien, (vol: 2)':1.000000000):1.500000000);\n"
    )
    assert newick([Branch([0, 1], 1, 0.8), Branch([2, 3], 2, 1)], "abc") == "(c,(a,b)0.8)1;\n"


def test_a_tree_is_written_as_newick(cli, texts, tmp_path):
    asked = ("cluster", "c", "--group-by", "author", "--output", tmp_path / "tree.nwk")
    assert cli(*asked).code == 0
    written = (tmp_path / "tree.nwk").read_text()
    assert sorted(re.findall(r"[(,]([^(,:]+):", written)) == ["'<b>'", "ann", "bo"]
    assert cli(*asked, "--section", "map").code == 2


@pytest.mark.parametrize(
    ("options", "expected"),
    [
        ({"n": 2}, {"ab ab": [2, 0, 0], "ab b": [0, 1, 0], "b ab": [0, 0, 1], "b b": [0, 0, 1]}),
        ({"characters": True}, {"_ab": [3, 1, 1], "ab_": [3, 1, 1], "_b_": [0, 1, 2]}),
        ({"characters": True, "n": 1}, {"a": [3, 1, 1], "b": [3, 2, 3]}),
    ],
)
def test_features_may_be_n_grams_of_words_or_characters(db, options, expected):
    db.add("c", pl.DataFrame({"text": ["Ab ab, ab.", "Ab b.", "B b ab."]}))
    counts = db.cluster("c", section="matrix", counts=True, **options)
    assert counts.drop("document", "id", "label").to_dict(as_series=False) == expected


def test_a_condition_chooses_as_a_stored_part_does(db, texts):
    db.subset("c", "train", where="document % 3 > 0")
    db.subset("c", "test", where="document % 3 = 0")
    assert db.cluster("c", where="document % 3 > 0").equals(db.cluster("c:train"))
    for method in ("bayes", "delta"):
        options = {"label": "author", "method": method}
        conditions = {"where": "document % 3 = 0", "train_where": "document % 3 > 0"}
        assert_frame_equal(
            db.classify("c", train="c", **conditions, **options),
            db.classify("c:test", train="c:train", **options),
        )


@pytest.mark.parametrize("spare", [0, 1, 300])
def test_rare_words_count_in_the_rates_and_replace_those_left_out(db, tmp_path, monkeypatch, spare):
    monkeypatch.setattr("lmsql.analysis.styles.delta._SPARE", spare)
    db.add("c", pl.DataFrame({"text": ["a a a b b c x", "a b c , y", "a a b z"]}))
    (tmp_path / "stop.txt").write_text("a\n")
    rates = db.cluster("c", section="matrix", words=2, stopwords=tmp_path / "stop.txt")
    assert rates.columns[3:] == ["b", "c"]
    assert rates["c"].to_list() == [1 / 7, 1 / 4, 0]
