import random
from collections import Counter

import pytest

from lmsql import UsageError

AFTER_THE = {
    "frankenstein": [("same", 62), ("most", 56), ("cottage", 41), ("sun", 39), ("first", 35)],
    "monte-cristo": [("count", 1107), ("young", 530), ("same", 442), ("door", 410), ("first", 295)],
}


def counts(db, text, n, **options):
    return dict(db.ngrams(text, n, top=0, **options)["ngram", "count"].rows())


@pytest.mark.parametrize("book", AFTER_THE)
def test_the_words_after_the(books, book):
    rows = books.ngrams(book, 2, after="the", top=5)["ngram", "count"].rows()
    assert rows == [(f"the {word}", count) for word, count in AFTER_THE[book]]
    query = "select w2, count from bigrams where corpus = $book and w1 = 'the' order by count desc"
    assert books.sql(query, {"book": book}).head(5).rows() == AFTER_THE[book]


def test_streamed_shifting_equals_a_window_for_each_sentence(books):
    """The shift relies on rows arriving in stored order, which SQL does not promise."""
    windowed = """
        select w1, w2, w3, count(*) from (
            select lag(word, 2) over s as w1, lag(word) over s as w2, word as w3 from tokens
            where corpus = 'monte-cristo' window s as (partition by sentence order by position)
        ) where w1 is not null group by all order by all
    """
    streamed = "select w1, w2, w3, count from trigrams where corpus = 'monte-cristo' order by all"
    assert books.sql(streamed).rows() == books.sql(windowed).rows()


@pytest.mark.parametrize(
    ("options", "expected"),
    [
        ({}, {"b c": 1}),
        ({"punctuation": "keep"}, {"a ,": 1, ", b": 1, "b c": 1}),
        ({"punctuation": "drop"}, {"a b": 1, "b c": 1}),
        ({"punctuation": "drop", "unit": "form"}, {"A b": 1, "b c": 1}),
        (
            {"punctuation": "drop", "boundaries": True},
            {"<BOS> a": 1, "a b": 1, "b c": 1, "c <EOS>": 1, "<BOS> d": 1, "d <EOS>": 1},
        ),
    ],
)
def test_reading_options(db, lines, options, expected):
    lines("text", "A , b c\nd")
    assert counts(db, "text", 2, **options) == expected


def test_lines_are_joined_in_prose_only(db, file):
    wrapped = file("the old\nman")
    assert counts(db, wrapped, 2) == {"the old": 1, "old man": 1}
    assert counts(db, wrapped, 2, segment="line") == {"the old": 1}
    assert not db.path.exists()


def test_stop_words_are_removed_after_the_ngrams_are_formed(db, file):
    text, stop = file("the old king of france"), file("Of\nthe\n")
    assert counts(db, text, 2, stopwords=stop) == {"old king": 1}
    assert counts(db, text, 2, stopwords=stop, after="the") == {"the old": 1}


def test_a_shortened_list_says_so_and_breaks_ties_by_spelling(tea, caplog):
    assert tea.ngrams("tea", top=3).rows() == [
        ("we", 3, pytest.approx(3e6 / 14)),
        ("like", 2, pytest.approx(2e6 / 14)),
        ("tea", 2, pytest.approx(2e6 / 14)),
    ]
    assert "top=0" in caplog.text
    caplog.clear()
    assert tea.ngrams("tea", top=3, min_count=2).height == 3
    assert not caplog.text


def test_counts_do_not_depend_on_files_and_shards(db, lines, small_shards):
    rng = random.Random(0)
    sentences = [rng.choices("abcd", k=rng.randint(1, 9)) for _ in range(30)]
    lines("text", "\n".join(map(" ".join, sentences)))
    expected = Counter(" ".join(s[i : i + 3]) for s in sentences for i in range(len(s) - 2))
    assert counts(db, "text", 3) == expected
    assert len(list(db.path.glob("data/*/tokens-*"))) > 2


@pytest.mark.parametrize(
    ("options", "cause"),
    [
        ({"n": 0}, "from 1 to 10"),
        ({"n": 11}, "from 1 to 10"),
        ({"n": 1, "after": "we"}, "Use n=2"),
        ({"top": -1}, "`top` must be 0 or more"),
        ({"after": ","}, "needs words"),
    ],
)
def test_wrong_options_are_refused(tea, options, cause):
    with pytest.raises(UsageError, match=cause):
        tea.ngrams("tea", **options)


def test_a_stored_corpus_cannot_be_tokenized_another_way(tea):
    with pytest.raises(UsageError, match='was added with tokenizer="whitespace"'):
        tea.ngrams("tea", tokenizer="characters")
