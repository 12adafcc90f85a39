import random

import pytest

from lmsql.core.errors import LmsqlError, UsageError

LONG = "one two three four five six seven eight nine ten eleven twelve red green blue"


def test_a_rewrapped_sentence_and_a_short_copy_are_both_found(db, file):
    test = file(f"{LONG}\nwe all like hot tea\nnothing of this is there\n")
    wrapped = LONG.upper().replace("SIX ", "SIX\n").replace("TEN ", "TEN\n")
    train = file(f"so then {wrapped} indeed\nWe all like hot tea\n")
    row = db.overlap(test, against=train, segment="line").row(0, named=True)
    assert (row["sentences"], row["duplicates"], row["short_duplicates"]) == (3, 2, 0)
    assert (row["ngram_share"], row["word_share"]) == (1, 20 / 25)


def test_a_page_is_named_by_its_url(db, file):
    pages = file(f"url,text\na.html,nothing of this\nb.html,{LONG}\n", "pages.csv")
    assert db.overlap(pages, against=file(LONG), by="document")["url"].to_list() == ["b.html"]


def test_a_text_split_into_short_lines_is_found_in_whole_sentences(db, file):
    wrapped = file(LONG.replace("five ", "five\n").replace("ten ", "ten\n"))
    assert db.overlap(wrapped, against=file(LONG), segment="line")["duplicates"][0] == 3


def test_short_duplicates_are_counted_apart(db, file):
    row = db.overlap(file("Yes, sir. Sir, no."), against=file("Yes sir! No, sir."))
    assert row.select("duplicates", "short_duplicates", "ngram_share").row(0) == (1, 1, None)


def test_no_ngram_leaps_from_one_document_to_the_next(db, file):
    db.add("halves", [file("a b c"), file("d e f")])
    assert db.overlap(file("b c d e"), against="halves", n=4)["shared_ngrams"][0] == 0


def test_no_ngram_leaps_a_gap_in_a_part(db, lines, file):
    lines("all", "a b\nc d\ne f\n")
    db.subset("all", "ends", where="sentence <> 2", by="sentence")
    assert db.overlap(file("b c d e"), against="all", n=4)["shared_ngrams"][0] == 1
    assert db.overlap(file("b c d e"), against="all:ends", n=4)["shared_ngrams"][0] == 0


def test_a_copy_is_located_on_both_sides(db, file):
    db.add("new", [file("Fresh words."), file(f"More here. So {LONG}.")])
    db.add("old", [file("Other stuff."), file("Again."), file(f"First. Then {LONG}.")])
    places = ["document", "sentence", "against_document", "against_sentence"]
    for by in ("document", "sentence"):
        assert db.overlap("new", against="old", by=by).select(places).rows() == [(2, 3, 3, 4)]


def test_a_document_is_paired_with_the_one_that_it_shares_most_with(db, file):
    db.add("old", [file("Just some words here."), file(f"{LONG}.")])
    new = file(f"Just some words here. So {LONG}.")
    assert db.overlap(new, against="old", by="document")["against_document"].item() == 2


@pytest.mark.parametrize(
    ("ours", "theirs", "sentence"),
    [
        ("a b", "x\na b\na b", 2),  # The first of two copies.
        ("a b c d", "a b c x\na b c y\nz b c d", 3),  # That of the rarest n-gram.
    ],
)
def test_which_of_several_sources_is_named(db, file, ours, theirs, sentence):
    rows = db.overlap(file(ours), against=file(theirs), n=3, by="sentence", segment="line")
    assert rows["against_sentence"].item() == sentence


@pytest.mark.parametrize("seed", range(2))
def test_shards_agree_with_sets_of_ngrams(db, lines, small_shards, seed):
    draw = random.Random(seed)
    ours, theirs = (
        [draw.choices(letters, k=draw.randint(1, 7)) for _ in range(20)]
        for letters in ("abcde", "fdcba")
    )
    for name, rows in (("ours", ours), ("theirs", theirs)):
        lines(name, "\n".join(map(" ".join, rows)))
    running = "".join(map("".join, theirs))
    ngrams = ["".join(row[k : k + 3]) for row in ours for k in range(len(row) - 2)]
    found = db.overlap("ours", against="theirs", n=3).select("ngrams", "shared_ngrams")
    assert found.row(0) == (len(ngrams), sum(each in running for each in ngrams))


@pytest.mark.parametrize("by", ["text", "document", "sentence", "span"])
def test_the_shown_sql_gives_the_same_result(cli, tea, lines, by):
    lines("other", "we like tea\nyou do not want cold soup\n")
    command = ["overlap", "tea", "--against", "other", "-n", 4, "--by", by]
    piped = cli("sql", "-", "--format", "json", stdin=cli(*command, "--show-sql").out).json
    assert piped
    assert piped == cli(*command, "--format", "json").json


def test_texts_that_cannot_meet_are_refused(tea, file):
    tea.add("letters", file("we like tea"), tokenizer="characters")
    with pytest.raises(LmsqlError, match="characters tokenizer"):
        tea.overlap("tea", against="letters")
    with pytest.raises(UsageError, match="from 2 to 50"):
        tea.overlap("tea", against="tea", n=0)


def test_each_side_names_its_column(cli, db, tmp_path):
    pages, items = tmp_path / "pages.csv", tmp_path / "items.csv"
    pages.write_text("body,note\nSo who built the mill? Guess.,Seen it\nAll new.,Not seen\n")
    items.write_text("ask,reply\nWho built the mill?,Ask who built the mill\n")
    command = ["overlap", pages, "--against", items, "--text-column", "body", "--by", "span"]
    rows = cli(*command, "--against-column", "ask", "--format", "json").json
    assert [(row["document"], row["text"]) for row in rows] == [(1, "who built the mill")]
    with pytest.raises(LmsqlError, match="use `against_column`"):
        db.overlap(pages, against=items, text_column="body")
    # Two columns of one file are two texts, so a row is matched with its own other cell.
    columns = {"text_column": "ask", "against_column": "reply"}
    assert db.overlap(items, against=items, **columns)["word_share"].item() == 1
    db.add("items", items, text_column="reply")
    with pytest.raises(UsageError, match="Leave `against_column` out"):
        db.overlap(items, against="items", **columns)
