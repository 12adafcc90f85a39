"""Topics of texts whose themes are known, since they were planted."""

import json
import math
import random

import polars as pl
import pytest

import lmsql

THEMES = {name: [f"{name}{letter}" for letter in "abcdefghijkl"] for name in ("sea", "law", "farm")}
FILLER = [f"plain{a}{b}" for a in "abcdefghijklmno" for b in "abcdefghij"]


def passage(draw, theme):
    """Four sentences of ten words."""

    def sentence():
        words = [*draw.choices(THEMES[theme], k=5), *draw.choices(FILLER, k=3), "1900"]
        return f"The {' '.join(words)}."

    return " ".join(sentence() for _ in range(4))


def rows():
    """Early documents are 2/3 sea and 1/3 law, and late ones 1/2 sea, 1/3 law and 1/6 farm."""
    draw, found = random.Random(0), []
    for year in range(1900, 1920):
        themes = ["sea"] * 3 + ["law"] * 2 + ["sea" if year < 1910 else "farm"]
        text = " ".join(passage(draw, each) for each in themes)
        found.append({"id": f"y{year}", "year": year, "side": "ab"[year % 2], "text": text})
    return pl.DataFrame(found)


@pytest.fixture(scope="module")
def planted(tmp_path_factory):
    db = lmsql.connect(tmp_path_factory.mktemp("topics"))
    db.add("text", rows(), language="en")
    return db


@pytest.fixture(scope="module")
def topics(planted):
    return lambda **options: planted.topics("text", **{"count": 3, "passage": 40} | options)


def assert_planted(table):
    assert table.columns == ["topic", "share", "words", "stability"]
    assert table["topic"].to_list() == [1, 2, 3]
    for words, theme in zip(table["words"], THEMES.values(), strict=True):
        assert len(words.split()) == 10
        assert set(words.split()) <= set(theme)
    assert table["share"].to_list() == pytest.approx([7 / 12, 4 / 12, 1 / 12], abs=0.04)
    assert table["share"].sum() == pytest.approx(1)


def test_planted_themes_are_found_with_their_shares_and_are_stable(topics, caplog):
    assert_planted(table := topics())
    assert table["stability"][:2].min() > 0.8
    assert "in 120 passages" in caplog.text


def test_the_answer_is_the_same_twice_on_any_number_of_threads(planted, topics):
    other = lmsql.connect(planted.path, threads=1)
    assert other.topics("text", count=3, passage=40).equals(topics())


def test_stop_words_and_numbers_are_in_no_topic(db):
    draw = random.Random(0)
    texts = [passage(draw, "sea") + " Their 1812." for _ in range(12)]
    db.add("text", pl.DataFrame({"text": texts + [passage(draw, "law") for _ in range(12)]}))
    words = " ".join(db.topics("text", count=2, top=0)["words"]).split()
    assert not {"their", "the", "1812", "."} & set(words)
    assert "their" in db.topics("text", count=2, top=0, stopwords="fi")["words"].str.join(" ")[0]


def test_topics_of_random_words_are_called_unstable(db, caplog):
    draw, words = random.Random(0), [a + b for a in FILLER for b in "abcdef"]
    weights = [1 / rank for rank in range(5, len(words) + 5)]
    texts = [" ".join(draw.choices(words, weights, k=80)) for _ in range(300)]
    db.add("noise", pl.DataFrame({"text": texts}), language="en")
    assert db.topics("noise", count=4)["stability"].max() < 0.5
    assert "Topics 1, 2, 3, 4 are not stable" in caplog.text


def test_the_best_passages_are_quoted_whole_and_cited(topics):
    table, source = topics(section="passages", top=2), dict(rows()["id", "text"].rows())
    assert table["topic"].to_list() == [1, 1, 2, 2, 3, 3]
    for row in table.to_dicts():
        assert row["text"] in source[row["citation"]]
        assert row["text"].count(" " + list(THEMES)[row["topic"] - 1]) == 20
        assert row["share"] > 0.8
        assert row["words"].startswith(list(THEMES)[row["topic"] - 1])


def test_shares_by_document_say_which_document(topics):
    table = topics(by="document").filter(topic=1)
    assert table["period", "citation"].rows() == list(enumerate(rows()["id"], 1))


def test_each_document_is_shared_out(topics):
    table = topics(section="documents")
    assert table.height == 60
    assert table.filter(id="y1900")["share"].to_list() == pytest.approx([2 / 3, 1 / 3, 0], abs=0.06)
    assert topics(section="documents", top=1)["topic"].to_list() == [1] * 20


def test_shares_along_a_column_have_the_interval_of_their_documents(topics):
    table = topics(by="year", bin=10)
    assert table.columns[:3] == ["topic", "period", "share"]
    farm = table.filter(topic=3)
    assert farm["period"].to_list() == [1900, 1910]
    assert farm["share"].to_list() == pytest.approx([0, 1 / 6], abs=0.04)
    late = topics(section="documents").filter(pl.col("document") > 10, topic=3)["share"]
    # The jackknife's error, for ten samples of one size, times Student's t.
    margin = 2.262 * late.std() / math.sqrt(9)
    assert farm.row(1, named=True)["high"] == pytest.approx(late.mean() + margin, abs=1e-5)
    assert topics(by="year")["low"].null_count() == 60


def test_groups_share_their_topics_and_a_condition_chooses_documents(topics):
    table = topics(group_by="year >= 1910")
    assert table.columns[:4] == ["label", "topic", "share", "words"]
    assert dict(table.filter(topic=3)["label", "share"].rows()) == pytest.approx(
        {"false": 0, "true": 1 / 6}, abs=0.04
    )
    best = topics(group_by="side", section="passages", top=1)
    assert (best["document"] % 2).to_list() == [1] * 3 + [0] * 3
    assert "farm" not in topics(where="year < 1910", count=2)["words"].str.join()[0]


def test_a_long_text_is_fitted_in_part_and_measured_whole(topics, monkeypatch, caplog):
    monkeypatch.setattr("lmsql.analysis.topics.MOST_TOKENS", 4000)
    assert_planted(topics())
    assert "fitted to a random 91, and then measured in all" in caplog.text
    assert topics(section="documents").height == 60


def test_saved_tables_are_the_sections(planted, topics):
    assert topics(save="t").equals(planted.sql("from t_words"))
    assert topics(section="documents").equals(planted.sql("from t_documents"))
    with pytest.raises(lmsql.LmsqlError, match="replace"):
        topics(save="t")


@pytest.mark.parametrize(
    "options", [{}, {"by": "year", "bin": 5, "group_by": "side"}, {"by": "side"}]
)
def test_a_chart_names_each_topic(topics, tmp_path, options):
    topics(chart=tmp_path / "topics.vl.json", **options)
    drawn = json.dumps(json.loads((tmp_path / "topics.vl.json").read_bytes()))
    assert "1: sea" in drawn
    assert "2: law" in drawn


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"count": 20, "passage": 300}, "20 topics need 100 passages, or about 30,000 words"),
        ({"bin": 10}, "goes with"),
        ({"section": "passages", "by": "year"}, "no periods"),
        ({"by": "yaer"}, "year"),
    ],
)
def test_what_cannot_be_done_is_explained(topics, options, message):
    with pytest.raises(lmsql.LmsqlError, match=message):
        topics(**options)


def test_copies_of_one_sentence_have_no_topics(db):
    db.add("same", pl.DataFrame({"text": ["Ships sail over wide grey seas."] * 30}))
    with pytest.raises(lmsql.LmsqlError, match="2 topics need 4 words"):
        db.topics("same", count=2)


def test_showing_the_sql_saves_nothing(planted):
    sql = planted.show_sql(lambda db: db.topics("text", count=3, passage=40, save="shown"))
    assert "tf_idf.sql" in sql
    assert "shown_words" not in planted.list()["name"]


def test_the_matrix_is_tf_idf_of_the_words_that_are_neither_rare_nor_everywhere(db, monkeypatch):
    from sklearn.feature_extraction.text import TfidfVectorizer

    from lmsql.analysis import topics as module

    found, fits = [], module._fits
    monkeypatch.setattr(module, "_fits", lambda *args: found.append(args[0][0][0]) or fits(*args))
    draw = random.Random(0)
    texts = [f"{passage(draw, theme)} Always." for theme in list(THEMES) * 10]
    db.add("text", pl.DataFrame({"text": texts}), language="en")
    db.topics("text", count=2)
    options = {"min_df": 5, "max_df": 0.75, "sublinear_tf": True, "token_pattern": "[a-z]+"}
    expected = TfidfVectorizer(**options).fit_transform(texts)
    assert found[0].shape == expected.shape
    assert (found[0] @ found[0].T).toarray() == pytest.approx(
        (expected @ expected.T).toarray(), abs=1e-5
    )


def test_too_many_rows_are_refused_before_the_work(topics, monkeypatch):
    monkeypatch.setattr("lmsql.commands.topics.MOST_ROWS", 59)
    monkeypatch.setattr("lmsql.analysis.topics.Topics", None)
    with pytest.raises(lmsql.LmsqlError, match="60 rows, and the limit is 59"):
        topics(section="documents")
