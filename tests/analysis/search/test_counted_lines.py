"""A concordance can show just the lines that a row of another command counts."""

import pytest
from treebanks import conllu

from lmsql import UsageError

TALK = """But he said, the count said so.
He was there, but the count was not.
Yet the count, I said.
Very very old men said nothing to the count at all."""
LETTERS = """date,who,text
1851-02-01,ann,Tea and more tea. No cake.
1859-12-31,bob,Tea at four. Tea at five.
1860-01-01,ann,"Cake, and then tea, and then cake, and then some more tea."
1860-01-09,,Tea.
"""
PARSED = [
    "Old/ADJ/2/amod dogs/NOUN/3/nsubj bark/VERB/0/root",
    "Old/ADJ/3/amod old/ADJ/3/amod dogs/NOUN/4/nsubj sleep/VERB/0/root",
    "Old/ADJ/2/amod men/NOUN/3/nsubj feed/VERB/0/root dogs/NOUN/3/obj",
]


@pytest.fixture
def talk(db, file):
    db.add("talk", file(TALK), segment="line")
    return db


def test_a_value_keeps_the_matches_that_count_lists_as_it(talk):
    def sentences(pattern, value):
        return talk.concordance("talk", pattern, cql=True, value=value)["sentence"].to_list()

    assert sentences('<s> "but|yet"', "but") == [1]
    assert sentences('"count" x:"said|was"?', "was") == [2]
    assert sentences('"count" x:"said|was"?', "") == [3, 4]


def test_a_collocate_has_a_line_for_each_time_that_it_is_counted(talk):
    def near(word="said", **options):
        return talk.concordance("talk", "count", near=word, **options)["match"].to_list()

    passing = ["said, the count", "count said", "count, I said", "said nothing to the count"]
    assert near(punctuation="drop") == passing
    assert talk.collocates("talk", "count").filter(word="said")["count"].item() == 4
    assert near(punctuation="drop", window=2) == passing[:3]
    assert near() == ["count said", "said nothing to the count"]
    assert near("sad") == []


def test_a_sketchs_row_has_a_line_for_each_link(db, file):
    db.add("parsed", file(conllu("\n".join(PARSED)), "parsed.conllu"))

    def linked(word, relation, near):
        return db.concordance("parsed", word, near=near, relation=relation)["match"].to_list()

    assert linked("dogs", "modifier", "old") == ["Old dogs", "Old old dogs", "old dogs"]
    assert linked("dogs", "object_of", "feed") == ["feed dogs"]
    assert linked("dogs", "subject_of", "feed") == []


@pytest.mark.parametrize(
    "options",
    [{"bins": 3}, {"by": "date", "bin": "decade"}, {"by": "date", "bin": "month"}, {"by": "who"}],
)
def test_a_trends_periods_divide_the_matches(db, file, options):
    db.add("letters", file(LETTERS, "letters.csv"))
    trend = db.trends("letters", "tea", **options)
    assert trend["count"].n_unique() > 1
    for period, count in trend["period", "count"].rows():
        assert db.concordance("letters", "tea", period=period, **options).height == count


def test_a_period_that_has_no_match_is_not_said_of_the_word(talk, cli):
    result = cli("concordance", "talk", "yet", "--period", "1")
    assert result.err == "No match is in the period 1.\n"


@pytest.mark.parametrize(
    ("options", "said"),
    [
        ({"value": "a", "near": "b"}, "not both"),
        ({"near": "b", "across": True}, "not both"),
        ({"relation": "subject"}, "goes with `near`"),
        ({"by": "document"}, "goes with `period`"),
        ({"near": "b", "relation": "subject", "window": 2}, "not both"),
    ],
)
def test_options_that_name_no_one_count_are_refused(db, options, said):
    with pytest.raises(UsageError, match=said):
        db.concordance("talk", "a", **options)
