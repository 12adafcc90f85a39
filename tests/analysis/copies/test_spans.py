import random

import pytest
from documents import page, table
from polars.testing import assert_frame_equal

from lmsql.core.errors import LmsqlError

LEAK = "One two three, four five.\n\nSix “seven” eight! Nine ten"


def places(rows):
    return rows.select("document", "against_document", "text").rows()


def is_run(run, one, other, n):
    if len(run) < 3:
        return run == one == other
    return run in other and (len(run) >= n or run in (one, other))


def longest_runs(ours, theirs, n, is_self=False):
    """By brute force, for documents in which each letter is a word."""
    found = []
    for number, text in enumerate(ours, 1):
        others = [each for k, each in enumerate(theirs, 1) if not (is_self and k == number)]
        reached = 0
        for start in range(len(text)):
            ends = range(start + 1, len(text) + 1)
            end = max(
                (k for k in ends if any(is_run(text[start:k], text, each, n) for each in others)),
                default=0,
            )
            if end > reached:
                found.append((number, 2 * start + 1, end - start, " ".join(text[start:end])))
                reached = end
    return found


def test_a_run_crosses_sentence_ends_and_is_quoted_as_written(db):
    db.add("test", table("Nothing here.", f"Café 😀 first. ({LEAK}), and more."))
    db.add("train", table("Other.", "so one two three four five six seven eight nine ten again"))
    rows = db.overlap("test", against="train", by="span")
    assert rows.to_dicts() == [
        {"document": 2, "against_document": 2, "start_char": 16, "words": 10, "text": LEAK}
    ]
    assert_frame_equal(db.sql("from overlap('test', 'train')").drop("corpus"), rows)
    assert db.sql("from overlap('test', 'train', n := 11)").is_empty()


def test_ngrams_from_two_places_are_two_runs(db):
    rows = db.overlap(table("a b c d e"), against=table("a b c d", "c d e"), n=3, by="span")
    assert places(rows) == [(1, 1, "a b c d"), (1, 2, "c d e")]


@pytest.mark.parametrize("is_self", [False, True])
@pytest.mark.parametrize("seed", range(2))
def test_runs_agree_with_brute_force(db, monkeypatch, seed, is_self):
    monkeypatch.setattr("lmsql.corpus.shift.TOKENS_PER_SHARD", 100)
    draw = random.Random(seed)
    ours, theirs = (
        ["".join(draw.choices("abcd", k=draw.randint(1, 25))) for _ in range(15)] for _ in range(2)
    )
    theirs = ours if is_self else theirs
    db.add("ours", table(*map(list, ours)))
    against = "ours" if is_self else table(*map(list, theirs))
    rows = db.overlap("ours", against=against, n=4, by="span")
    assert rows.drop("against_document").rows() == longest_runs(ours, theirs, 4, is_self)
    for document, source, text in places(rows):
        assert text.replace(" ", "") in theirs[source - 1]
        assert not (is_self and source == document)


def test_runs_of_common_ngrams_cover_every_shared_word(db):
    draw = random.Random(2)
    ours, theirs = (["".join(draw.choices("ab", k=30)) for _ in range(30)] for _ in range(2))
    ours = [text[:15] + "c" + text[15:] for text in ours]
    rows = db.overlap(table(*map(list, ours)), against=table(*map(list, theirs)), n=4, by="span")

    def covered(runs):
        return {(number, start + 2 * k) for number, start, words, _ in runs for k in range(words)}

    assert covered(rows.drop("against_document").rows()) == covered(longest_runs(ours, theirs, 4))


def test_a_stock_phrase_does_not_break_a_leak(db):
    draw, stock = (
        random.Random(0),
        ["answer", "the", "question", "as", "well", "as", "you", "can", "now"],
    )
    items = [stock + page(draw, 40 - k) + stock + page(draw, 9) + stock for k in range(30)]
    rows = db.overlap(table(*items), against=table(*items), by="span")
    assert places(rows) == [(k, k, " ".join(item)) for k, item in enumerate(items, 1)]


def test_repeated_text_is_one_run(db):
    rows = db.overlap(table("la " * 3000), against=table(*["la " * 3000] * 20), by="span")
    assert rows.select("against_document", "words").rows() == [(1, 3000)]


def test_a_short_item_is_found_whole_and_only_whole(db):
    db.add("test", table("Who wrote it? Say.", "who wrote that", "then it ends", "Yes. Yes sir no"))
    db.add("train", table("Yes. Now who wrote it, say I, and then it", "ends here"))
    assert places(db.overlap("test", against="train", by="span")) == [(1, 1, "Who wrote it? Say")]
    rows = db.overlap("test", against="train", by="document")
    assert rows.select("document", "word_share").rows() == [(1, 1), (4, 1 / 4)]


def test_a_short_item_of_the_second_text_is_found_in_the_first(db):
    pages = ["So. Tell me: who built it? Say! I forget.", "Who built that?", "A.", "The end."]
    db.add("train", table(*pages))
    items = table("Name a town near the end of the line.", "Who built it? Say.", "Who", "I")
    spans = db.overlap("train", against=items, by="span", save="clean")
    assert places(spans) == [(1, 2, "who built it? Say")]
    assert db.show("train:clean")["documents"].item() == 3
    rows = db.overlap("train", against=items, by="document")
    assert rows.select("document", "word_share", "against_document").rows() == [(1, 4 / 9, 2)]


def test_two_words_must_be_a_whole_sentence_and_one_a_whole_document(db):
    items = table("Define osmosis.", "Define mass.", "Osmosis", "Quiz")
    pages = table("Quiz. Define osmosis. Then define mass.", "Osmosis!")
    found = db.overlap(items, against=pages, by="span")
    assert places(found) == [(1, 1, "Define osmosis"), (3, 2, "Osmosis")]
    found = db.overlap(pages, against=items, by="span")
    assert places(found) == [(1, 1, "Define osmosis"), (2, 3, "Osmosis")]


@pytest.mark.parametrize("is_self", [False, True])
def test_every_source_is_counted(db, is_self):
    draw = random.Random(0)
    lines = ["".join(draw.choices("abcdefgh", k=5)) for _ in range(3)]

    def document():
        own = "".join(draw.choices("abcdefgh", k=draw.randint(1, 8)))
        return own + "".join(line for line in lines if draw.random() < 0.4)

    ours, theirs = ([document() for _ in range(250)] for _ in range(2))
    theirs = ours if is_self else theirs
    db.add("ours", table(*map(list, ours)))
    against = "ours" if is_self else table(*map(list, theirs))
    rows = db.overlap("ours", against=against, n=4, by="document")

    def shares(one, other):
        runs = [one, other, *(one[k : k + 4] for k in range(len(one) - 3))]
        return any(run in one and is_run(run, one, other, 4) for run in runs)

    counts = [sum(shares(one, other) for other in theirs) - is_self for one in ours]
    assert max(counts) > 150
    assert rows.select("document", "against_documents").rows() == [
        (number, count) for number, count in enumerate(counts, 1) if count
    ]


def test_a_short_line_has_as_many_sources_as_have_it(db):
    pages = table(*(f"Page {k}. All rights reserved." for k in range(1300)))
    rows = db.overlap(table("Mine. All rights reserved."), against=pages, by="document")
    assert rows["against_documents"].item() == 1300


def test_a_text_against_itself_is_matched_only_across_documents(db, file, caplog):
    db.add("pages", table(f"{LEAK}. Yes. {LEAK}. Yes.", f"So {LEAK[4:]}", "Alone. Alone."))
    spans = db.overlap("pages", against="PAGES", by="span")
    assert [row[:2] for row in places(spans)] == [(1, 2), (1, 2), (2, 1)]
    assert_frame_equal(db.sql("from overlap('pages', 'pages')").drop("corpus"), spans)
    rows = db.overlap("pages", against="pages", by="document")
    assert rows.select("document", "against_document").rows() == [(1, 2), (2, 1)]
    path = file(LEAK)
    assert db.overlap(path, against=str(path))["word_share"].item() == 0
    assert "is one document" in caplog.text


@pytest.mark.parametrize("by", ["text", "span"])
def test_the_documents_that_share_nothing_are_saved(db, by):
    db.add("test", table(f"So. {LEAK}.", "Clean. Text.", "four five six"))
    db.overlap("test", against=table(LEAK), by=by, save="clean")
    assert db.sql("select sentence from parts").to_series().to_list() == [5, 6]
    with pytest.raises(LmsqlError, match="no part was made"):
        db.overlap("test:clean", against=table("clean text"), by=by, save="cleaner")


def test_the_clean_part_of_a_test_part_is_still_for_testing(db):
    db.add("all", table(*(f"Item {k}." for k in range(10))))
    db.split("all", shares="50/50")
    db.overlap("all:test", against="all:train", save="clean")
    assert db.show("all:clean")["role"].item() == "test"


def test_a_normalized_phrase_keeps_its_place(db, file):
    db.add("test", table("In the U.S.A. we all like tea."), phrases=file("U.S.A.\tAmerica\n"))
    rows = db.overlap("test", against=table("so we all like tea"), n=3, by="span")
    assert rows.select("start_char", "text").rows() == [(15, "we all like tea")]
    assert_frame_equal(db.sql("from overlap('test', 'test', 3)").drop("corpus"), rows.clear())
