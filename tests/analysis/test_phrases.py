import math
import random

import polars as pl
import pytest
from documents import table
from polars.testing import assert_frame_equal

from lmsql.core.errors import LmsqlError
from lmsql.readers.phrase_lists import read_phrases


def prose(*uses, seed=0):
    """Each phrase so many times, between words that never recur."""
    phrases = [phrase for phrase, count in uses for _ in range(count)]
    random.Random(seed).shuffle(phrases)
    return " ".join(f"a{seed}x{k} {each} b{seed}x{k} it was." for k, each in enumerate(phrases))


def association(both, a, b, size):
    return pytest.approx(math.log(both * size / (a * b)) / math.log(size / both) * math.log2(both))


def test_a_pair_is_scored_by_its_words_counts(db):
    text = prose(("red fox", 9), ("red", 3), ("fox", 1))
    rows = db.phrases(table(text, prose(("Red Fox", 2), seed=1)))
    score = association(11, 14, 12, len(text.split()) + 12)
    assert rows.to_dicts() == [{"phrase": "red fox", "count": 11, "score": score, "documents": 2}]


def test_a_long_phrase_is_cut_where_its_parts_are_commonest(db):
    text = prose(("bill of civil rights", 8), ("bill", 4), ("civil rights", 4), ("rights", 1))
    scores = dict(db.phrases(table(text)).select("phrase", "score").rows())
    assert scores["bill of civil rights"] == association(8, 12, 12, len(text.split()))


def test_fragments_are_left_out_and_parts_that_stand_alone_are_kept(db):
    formula = "lords spiritual and temporal in parliament assembled"
    text = prose(("count of monte cristo", 10), ("monte cristo", 10), (formula, 9))
    rows = db.phrases(table(text)).select("phrase", "count")
    assert dict(rows.rows()) == {"monte cristo": 20, "count of monte cristo": 10}


def test_words_that_always_go_on_are_a_fragment_however_they_go_on(db):
    names = ["madame de villefort", "madame de morcerf", "madame de sévigné"]
    text = prose(*((name, 9) for name in names), ("", 60))
    assert set(db.phrases(table(text))["phrase"]) == set(names)


def test_common_words_that_meet_by_chance_are_no_phrase(db):
    draw = random.Random(0)
    assert db.phrases(table(draw.choices(["red", "fox", "hen"], k=150))).is_empty()


def test_no_phrase_crosses_a_mark_or_ends_in_a_stop_word_or_number(db, file):
    text = table(prose(("salt, pepper", 9), ("the sea of", 9), ("page 12", 9), ("sea salt", 9)))
    assert db.phrases(text)["phrase"].to_list() == ["sea salt"]
    assert "the sea of" in db.phrases(text, stopwords=file("salt\n"))["phrase"]


def test_a_language_with_no_list_stops_its_commonest_words(db, caplog):
    text = table(prose(("red fox", 9), ("", 30)))
    assert db.phrases(text, language="haw")["phrase"].to_list() == ["red fox"]
    assert "no stop list" in caplog.text


@pytest.fixture
def eras(db):
    texts = [
        prose(("steam engine", 9), ("united states", 9)),
        prose(("health care", 12), ("united states", 5), ("steam engine", 1), seed=1),
    ]
    db.add("eras", pl.DataFrame({"year": [1850, 1990], "text": texts}))
    return db


def test_against_lists_what_the_other_text_uses_less(eras):
    rows = eras.phrases("eras", against="eras", where="year > 1900", against_where="year < 1900")
    assert rows.rows() == [("health care", 12, pytest.approx(24 * math.log(2)), 1, 0)]
    rows = eras.phrases("eras", where="year < 1900", against_where="year > 1900")
    assert rows.select("phrase", "count_against").rows() == [
        ("steam engine", 1),
        ("united states", 5),
    ]
    assert rows["score"][0] == pytest.approx(2 * (9 * math.log(9 / 5) + math.log(1 / 5)))


def test_each_group_is_answered_as_if_alone(eras):
    rows = eras.phrases("eras", group_by="year")
    for year in ("1850", "1990"):
        alone = eras.phrases("eras", where=f"year = {year}")
        assert alone.height == 2
        assert_frame_equal(rows.filter(label=year).drop("label"), alone)


def test_shards_an_index_and_the_shown_sql_give_one_answer(eras, monkeypatch):
    rows = eras.phrases("eras")
    assert_frame_equal(eras.sql(eras.show_sql(lambda db: db.phrases("eras"))), rows)
    monkeypatch.setattr("lmsql.corpus.shift.TOKENS_PER_SHARD", 12)
    assert_frame_equal(eras.phrases("eras"), rows)
    eras.index("eras")
    assert_frame_equal(eras.phrases("eras"), rows)


@pytest.mark.parametrize("suffix", ["csv", "tsv", "json", "jsonl", "md", "txt", "parquet", "xlsx"])
@pytest.mark.parametrize("grouping", [[], ["--group-by", "'a  b | c, d'"]])
def test_the_saved_list_can_be_given_to_add(db, cli, tmp_path, suffix, grouping):
    db.add("book", table(prose(("M. Krempe's lab", 9), ("café noir", 8))))
    path = tmp_path / f"phrases.{suffix}"
    assert cli("phrases", "book", "--output", path, *grouping).code == 0
    assert [phrase for phrase, _ in read_phrases(path)] == sorted(db.phrases("book")["phrase"])
    db.add("again", table("A Café Noir, and M. Krempe's lab."), phrases=path)
    assert set(db.ngrams("again")["ngram"]) == {"a", "and", "café_noir", "m._krempe's_lab"}


def test_a_list_is_read_after_a_spreadsheet_has_changed_it(file):
    edited = file("My terms\n\nScore;Phrase;Count\n1,5;red fox;9\n;;\n;sea salt\n", "terms.csv")
    assert read_phrases(edited) == (("red fox", None), ("sea salt", None))


def test_a_short_text_is_told_the_size_that_it_needs(db, caplog):
    assert db.phrases(table("The red fox ran.")).is_empty()
    assert "4 words, and prose needs about 5,000" in caplog.text


def test_characters_are_refused(db):
    with pytest.raises(LmsqlError, match="made of words"):
        db.phrases(table("red fox"), tokenizer="characters")


@pytest.mark.slow
def test_the_addresses_open_with_their_best_known_terms(db, data):
    first = db.phrases(data / "addresses.csv.zst")["phrase"]
    assert first[0] == "united states"
    assert "social security" in first


def test_a_comparison_lists_the_phrases_that_hold_over_its_samples(db, caplog, monkeypatch):
    shared = [("united states", 3), ("", 9)]
    old = [prose(("steam engine", 4), *shared, seed=k) for k in range(12)]
    new = [prose(("bill of rights", 4), *shared, seed=k) for k in range(12)]
    db.add("old", table(*old[1:], old[0] + " " + prose(("panama canal", 30), seed=99)))
    db.add("new", table(*new))
    comparison = db.compare("old", "new")
    rows = comparison["phrases"]
    assert rows.select("text", "word", "count_a").rows() == [
        ("old", "steam engine", 48),
        ("new", "bill of rights", 48),
    ]
    assert {"bill of", "panama canal"} <= set(comparison["key_phrases"]["word"])
    monkeypatch.setattr("lmsql.analysis.comparison.sections._MOST_TOKENS_FOR_PHRASES", 9)
    assert "phrases" not in db.compare("old", "new")
    assert "lists their phrases" in caplog.text
    assert_frame_equal(db.compare("old", "new", section="phrases")["phrases"], rows)
