"""Similar words and changes of use, in a language whose classes of words are known."""

import math
import random
from collections import Counter

import numpy as np
import polars as pl
import pytest

import lmsql
from lmsql.analysis import similar as module

CLASSES = ("boat", "coin", "tree", "song", "wall", "bird")


def members(name, kind=""):
    return [f"{name}{kind}{letter}" for letter in "abcdef"]


def document(draw, is_late):
    """`drift` is a boat and later a coin. `grower` is always a tree, and later far commoner."""
    sentences = []
    for _ in range(120):
        name = draw.choice(CLASSES)
        words = members(name) + ["drift"] * (name == ("coin" if is_late else "boat"))
        words += ["grower"] * (name == "tree") * (12 if is_late else 1)
        before, after = draw.choices(members(name, "pre"), k=2), draw.choice(members(name, "post"))
        sentences.append(" ".join(["The", *before, draw.choice(words), after]) + ".")
    return " ".join(sentences)


def rows(count=48):
    draw = random.Random(0)
    texts = [document(draw, k >= count // 2) for k in range(count)]
    texts[0] += " The boatprea seldom seldom."
    return pl.DataFrame({"late": [k >= count // 2 for k in range(count)], "text": texts})


@pytest.fixture(scope="module")
def planted(tmp_path_factory):
    db = lmsql.connect(tmp_path_factory.mktemp("similar"))
    db.add("text", rows(), language="en")
    return db


PERIODS = {"where": "not late", "against_where": "late"}


def test_a_words_neighbours_are_its_class(planted):
    table = planted.similar("text", "Songa", top=5)
    assert table.columns == ["word", "similarity"]
    assert set(table["word"]) == set(members("song")[1:])
    assert table["similarity"].is_sorted(descending=True)
    assert planted.similar("text", "treea", min_count=300)["word"][0] == "grower"


def test_the_matrix_is_positive_pmi_of_weighted_neighbours(db, monkeypatch):
    monkeypatch.setattr(module, "FEWEST_WORDS", 1)
    found, reduced = [], module._reduced
    monkeypatch.setattr(module, "_reduced", lambda x, most: found.append(x) or reduced(x, most))
    draw, known = random.Random(0), [f"w{letter}" for letter in "abcdefghijklmnopqrstuv"]
    lines = [[*draw.choices(known, k=4), f"rare{k}", *draw.choices(known, k=4)] for k in range(90)]
    db.add("text", pl.DataFrame({"text": [", ".join(each) for each in lines]}), language="en")
    db.similar("text", "wa")
    met, uses = Counter(), Counter(word for each in lines for word in each if word in known)
    for words in lines:
        for i, j in ((b, a) for b in range(9) for a in range(b) if b - a <= 5 and 4 not in (a, b)):
            for pair in {(words[i], words[j]), (words[j], words[i])}:
                met[pair] += 6 - (i - j)
    known.sort(key=lambda word: (-uses[word], word))
    total = {a: sum(met[a, b] for b in known) for a in known}
    smoothed = sum(each**0.75 for each in total.values())
    expected = [
        [math.log(max(met[a, b] / total[a] / (total[b] ** 0.75 / smoothed), 1)) for b in known]
        for a in known
    ]
    np.testing.assert_allclose(found[0].toarray(), expected, atol=1e-5)


def test_vectors_are_stored_once_and_made_anew_after_an_append(db, monkeypatch):
    db.add("text", rows(20), language="en")
    first = db.similar("text", "boata")
    with monkeypatch.context() as patch:
        patch.setattr(module, "_reduced", None)
        assert db.similar("text", "boata").equals(first)
    db.index("text", drop=True)
    assert lmsql.connect(db.path, threads=1).similar("text", "boata").equals(first)
    more = rows(20).with_columns(pl.col("text").str.replace_all("boatb", "skiff"))
    db.add("text", more, append=True)
    assert "skiff" in db.similar("text", "boata", top=8)["word"]


def test_against_gives_both_lists(planted):
    table = planted.similar("text", "drift", top=3, **PERIODS)
    assert table.columns == ["word", "similarity", "similarity_against"]
    assert [word[:4] for word in table["word"]] == ["boat"] * 3 + ["coin"] * 3
    assert table["similarity"][0] > 0.8 > table["similarity_against"][0]


def test_each_group_has_its_own_list(planted, caplog):
    table = planted.similar("text", "drift", top=1, group_by="if(document = 1, 'tiny', late::text)")
    assert [(label, word[:4]) for label, word, _ in table.rows()] == [
        ("false", "boat"),
        ("true", "coin"),
    ]
    assert "Left out 1 group" in caplog.text


def test_a_word_that_changed_ranks_above_one_that_only_grew_commoner(planted):
    table = planted.similar("text", top=0, **PERIODS)
    assert table.columns[:4] == ["word", "change", "neighbours", "neighbours_against"]
    first, grower = table.row(0, named=True), table.filter(word="grower").row(0, named=True)
    assert (first["word"], first["change"] > 0.5, first["q_value"] < 0.001) == ("drift", True, True)
    assert {word[:4] for word in first["neighbours"].split()} == {"boat"}
    assert {word[:4] for word in first["neighbours_against"].split()} == {"coin"}
    assert grower["count_against"] > 3 * grower["count"]
    assert grower["change"] < 0.02


def test_between_random_halves_none_stands_out(planted, caplog):
    halves = {"where": "document % 2 = 0", "against_where": "document % 2 = 1"}
    assert planted.similar("text", **halves).is_empty()
    assert "none changed beyond chance" in caplog.text


def test_limits_leave_out_pairs_and_sentences_and_say_so(planted, monkeypatch, caplog):
    monkeypatch.setattr(module, "MOST_PAIRS", 900)
    monkeypatch.setattr(module, "MOST_TOKENS", 8640)
    found, reduced = [], module._reduced
    monkeypatch.setattr(module, "_reduced", lambda x, most: found.append(x) or reduced(x, most))
    assert planted.similar("text", "walla", where="late")["word"][0].startswith("wall")
    assert 900 < found[0].nnz <= 1800
    assert "an even 50% of the sentences" in caplog.text
    assert "900 or fewer pairs" in caplog.text


@pytest.mark.parametrize(
    ("word", "options", "message"),
    [
        ("seldom", {}, "'seldom' has 2 uses in 'text', and a vector needs at least 10"),
        ("growr", {}, "0 uses .* Did you mean 'grower'"),
        ("the boata", {}, "is 2 words"),
        (None, {}, "Name a word"),
        ("boata", {"where": "document = 2"}, "has 600 words, and vectors need at least 10,000"),
    ],
)
def test_what_cannot_be_done_is_explained(planted, word, options, message):
    with pytest.raises(lmsql.LmsqlError, match=message):
        planted.similar("text", word, **options)


def test_showing_the_sql_stores_nothing(db):
    db.add("text", rows(20), language="en")
    before = (db.path / "manifest.json").read_bytes()
    assert "ppmi.sql" in db.show_sql(lambda db: db.similar("text", "boata"))
    assert (db.path / "manifest.json").read_bytes() == before
