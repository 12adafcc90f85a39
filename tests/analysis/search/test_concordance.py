from contextlib import closing

import polars as pl
import pytest

from lmsql.analysis.search.concordance import contexts
from lmsql.core.choices import TokenSelection
from lmsql.core.errors import UsageError
from lmsql.corpus.opening import open_text
from lmsql.engine.session import Session


def table(*texts):
    return pl.DataFrame({"text": texts})


def marked(frame):
    return [f"{a}[{b}]{c}" for a, b, c in frame.select("before", "match", "after").rows()]


@pytest.mark.parametrize(
    ("text", "phrase", "options", "expected"),
    [
        ("I’m here, I'm  HERE", "i'm here", {}, ["[I’m here], I'm  HERE", "I’m here, [I'm  HERE]"]),
        ("Le\u0301a,Dante\u0300s,x", "dantès", {}, ["Le\u0301a,[Dante\u0300s],x"]),
        ("a cot\xadtage-door", "cottage", {}, ["a [cot\xadtage]-door"]),
        ("see the\r\n  old man", "the old", {}, ["see [the old] man"]),
        ("(see this:) now", "now", {}, ["(see this:) [now]"]),
        ("a b, a c", "* a", {}, []),
        ("a b, a c", "* a", {"punctuation": "keep"}, ["a b[, a] c"]),
        ("a b, a c", "b a", {"punctuation": "drop"}, ["a [b, a] c"]),
        ("a b, a c", "b, a", {}, ["a [b, a] c"]),
        ("no no no", "no no", {}, ["[no no] no", "no [no no]"]),
        ("It is so. So it is.", "so so", {"punctuation": "drop"}, []),
        ("walked to talk", "*alk*d", {}, ["[walked] to talk"]),
        ("a.b axb a%b", "a.*", {"tokenizer": "whitespace"}, ["[a.b] axb a%b"]),
        ("two mice ran", "mouse run", {"unit": "lemma"}, ["two [mice ran]"]),
        ("e\u0301a  bc", "a b", {"tokenizer": "characters"}, ["e\u0301[a  b]c"]),
        ("a  bc", " b", {"tokenizer": "characters"}, ["a[  b]c"]),
        ("one two three x four five", "x", {"width": 8}, ["three [x] four"]),
    ],
)
def test_matches_are_quoted_as_written(db, text, phrase, options, expected):
    assert marked(db.concordance(table(text), phrase, **options)) == expected


def test_listed_phrases_are_quoted_as_written(db, file):
    listed = file("phrase,canonical\nthe big apple,New York\nice cream,\n", "phrases.csv")
    db.add("c", table("We like ice  cream.", "In the Big Apple, ice cream melts."), phrases=listed)
    assert marked(db.concordance("c", "new york")) == ["In [the Big Apple], ice cream melts."]
    assert db.concordance("c", "ice cream")["match"].to_list() == ["ice  cream", "ice cream"]


def test_a_word_of_a_contraction_shows_the_contraction(db, file):
    words = [("1", "Va"), ("2-3", "au"), ("2", "à"), ("3", "le"), ("4", "lit")]
    rows = "".join(f"{place}\t{form}" + "\t_" * 8 + "\n" for place, form in words)
    path = file(f"# text = Va au lit\n{rows}", "a.conllu")
    assert marked(db.concordance(path, "le", encoding="utf-8")) == ["Va [au] lit"]


@pytest.mark.parametrize(
    ("sort", "order"), [("position", [1, 2, 3]), ("left", [3, 2, 1]), ("right", [2, 3, 1])]
)
def test_sorting_starts_at_the_nearest_word(db, lines, small_shards, sort, order):
    lines("c", "a Z x z\nb é x\nz a x b\n")
    assert db.concordance("c", "x", sort=sort)["sentence"].to_list() == order


def test_an_absent_phrase_gets_a_hint_only_if_that_occurs(tea, caplog):
    assert tea.concordance("tea", "cold suop").is_empty()
    assert "Did you mean 'cold soup'?" in caplog.text
    caplog.clear()
    tea.concordance("tea", "like suop")
    assert "does not occur" in caplog.text
    assert "Did you mean" not in caplog.text


@pytest.mark.parametrize(
    ("phrase", "width", "cause"),
    [("", 9, "no word"), ("a " * 51, 9, "51 tokens"), ("tea", -1, "`width`")],
)
def test_wrong_usage_is_refused(tea, phrase, width, cause):
    with pytest.raises(UsageError, match=cause):
        tea.concordance("tea", phrase, width=width)


@pytest.mark.parametrize("name", ["frankenstein", "frankenstein:test"])
def test_the_count_is_that_of_ngrams(books, name):
    after_the = books.ngrams(name, after="the", top=0)
    assert books.concordance(name, "the *", top=0).height == after_the["count"].sum()


def test_a_shortened_list_gives_the_total(books, caplog):
    assert books.concordance("frankenstein", "the cottage", top=3).height == 3
    assert "3 of 41 matches" in caplog.text


def test_the_shown_sql_gives_the_same_rows(books):
    def command(db):
        return db.concordance("frankenstein", "the cott*", sort="left")

    assert books.sql(books.show_sql(command)).equals(command(books))


def test_contexts_are_spread_through_the_text(db, lines):
    lines("c", "a b\n" * 9 + "* c\n")
    with closing(Session(db.path, db.limits)) as session:
        text = open_text(session, "c", {})
        found = session.answer(contexts(text, [["a", "b"], ["*"], ["z"]], TokenSelection(), 3))
        assert session.answer(contexts(text, [], TokenSelection(), 3)).schema == found.schema
    assert found.select("word", "sentence").rows() == [
        ("a b", 2),
        ("a b", 5),
        ("a b", 8),
        ("*", 10),
    ]


def test_lines_can_be_cited_and_sorted_by_their_documents(db):
    rows = {"text": ["x one", "x two", "x three"], "year": [10, None, 9], "match": list("abc")}
    db.add("c", pl.DataFrame(rows))
    found = db.concordance("c", "x", columns="Year, match,document", sort="year")
    assert found.columns[-4:] == ["after", "year", "meta_match", "citation"]
    assert found.select("after", "year").rows() == [(" three", 9), (" one", 10), (" two", None)]
    with pytest.raises(UsageError, match="Did you mean 'right'"):
        db.concordance("c", "x", sort="rigth")


def test_a_sample_is_seeded_and_in_reading_order(db, lines, caplog):
    lines("c", "x\n" * 200)
    first, again, other = (db.concordance("c", "x", sample=60, seed=k) for k in (0, 0, 1))
    assert first.equals(again)
    assert not first.equals(other)
    assert first.height == 60
    assert first["sentence"].is_sorted()
    assert "60 of 200 matches, drawn with seed=1" in caplog.text


def test_across_passes_the_sentence_but_not_the_document(db):
    db.add("c", table("We woke. It rained all\nday.\n\nWe stayed in. Night fell.", "We left."))
    assert marked(db.concordance("c", "rained", across=True, width=22)) == [
        "We woke. It [rained] all day. We stayed"
    ]
    assert marked(db.concordance("c", "day we", across=True, punctuation="drop", width=0)) == [
        "It rained all [day. We] stayed in."
    ]
    assert db.concordance("c", ". we", across=True)["sentence"].to_list() == [2]
