from collections import Counter
from itertools import pairwise

import pytest

BODY = (
    "I found it on Project Gutenberg.\n\n"
    "End of the Project Gutenberg EBook, it said, and I slept.\n\n"
    "[Illustration]\n\nFinis"
)
MODERN = (
    "The Project Gutenberg eBook of Tea\n\nTitle: Tea,\n   or Soup\n\nAuthor: A. Cook\n\n"
    "*** START OF THIS PROJECT GUTENBERG EBOOK TEA,\nOR SOUP ***\n\n{}\n\n"
    "End of Project Gutenberg's Tea, by\nA. Cook\n\n"
    "*** END OF THIS PROJECT GUTENBERG EBOOK TEA ***\n\nThe licence.\n"
)
OLD = (
    "**The Project Gutenberg Etext of Tea by A. Cook**\n\n"
    "*END*THE SMALL PRINT! FOR PUBLIC DOMAIN ETEXTS*END*\n"
    "[Portions of this header\nare reserved.]\n[Project Gutenberg is a mark.]\n\n{}\n\n"
    "End of the Project Gutenberg Etext of Tea by A. Cook\n"
)
FRANKENSTEIN = [("same", 62), ("most", 56), ("cottage", 41), ("sun", 39), ("first", 35)]
MONTE_CRISTO = [("count", 1107), ("young", 530), ("same", 442), ("door", 410), ("first", 295)]


@pytest.mark.parametrize("newline", ["\n", "\r\n", "\r"])
@pytest.mark.parametrize(("frame", "title"), [(MODERN, "Tea, or Soup"), (OLD, "Tea")])
def test_only_the_header_and_licence_go(load, told, frame, title, newline):
    loaded = load(frame.format(BODY).replace("\n", newline))
    assert loaded.text_of(1).strip() == BODY.replace("\n", newline)
    assert loaded.documents.select("title", "author").row(0) == (title, "A. Cook")
    assert "header and licence from 1 file" in told.text


def test_a_book_longer_than_a_block_loses_its_licence_too(load, shrink):
    shrink(4096, 1_000_000)
    body = "\n\n".join([BODY] * 3000)
    assert load(MODERN.format(body)).text_of(1).strip() == body


def test_a_text_that_only_mentions_the_project_is_left_alone(load, told):
    assert load(BODY).text_of(1) == BODY
    assert not told.messages


def test_small_print_after_the_book_is_not_taken_for_a_header(load):
    licence = "End of the Project Gutenberg Etext\n\nTerms.\n\n*END*THE SMALL PRINT!*END*\n"
    assert load(f"A poem.\n\n{licence}").texts == ["A poem."]


@pytest.mark.parametrize("repeats", [1, 24_000])
def test_books_joined_in_one_file_lose_every_licence(load, told, shrink, repeats):
    shrink(1000, 1_000_000)
    bodies = ["Ab.\n\n" * repeats, "Two.", "Three."]
    loaded = load("".join(map(MODERN.format, bodies)))
    assert loaded.texts == ["Ab."] * repeats + ["Two.", "Three."]
    assert "several" not in told.text


def test_text_for_an_older_model_loses_the_licences_between_books(load, first_rules):
    with first_rules():
        assert load(MODERN.format("One.") + MODERN.format("Two.")).texts == ["One.", "Two."]


def test_licences_that_stay_between_marked_chapters_get_a_warning(read, file, told):
    books = "<pre>" + MODERN.format("One.") + MODERN.format("Two.")
    assert "The licence." in read(file(books, "a.html"), chapters=True).texts
    assert "several Project Gutenberg books" in told.text


def test_tokenized_text_keeps_its_header(load):
    book = MODERN.format(BODY)
    assert load(book, tokenizer="whitespace").text_of(1) == book


@pytest.mark.parametrize(
    ("book", "table"),
    [
        ("books/frankenstein.txt", FRANKENSTEIN),
        ("books/monte-cristo.txt", MONTE_CRISTO),
        ("editions/frankenstein-2008.txt", FRANKENSTEIN),
        ("editions/frankenstein-2018-bom-crlf.txt", FRANKENSTEIN),
        ("editions/frankenstein-2023-cp1252.txt", FRANKENSTEIN),
        ("editions/frankenstein-small-print.txt", FRANKENSTEIN),
    ],
)
def test_a_raw_book_gives_the_reference_words_after_the(read, data, book, table):
    loaded = read(data / book)
    pairs = (pair for forms in loaded.forms for pair in pairwise(map(str.lower, forms)))
    assert Counter(second for first, second in pairs if first == "the").most_common(5) == table
    assert "gutenberg" not in loaded.text_of(1).lower()
    assert loaded.documents["author"][0].startswith(("Mary", "Alexandre"))


@pytest.mark.parametrize(
    ("book", "word"),
    [("de-verwandlung", "träumen"), ("fr-monte-cristo-1", "dantès"), ("ru-nos", "нос")],
)
def test_books_in_other_languages_keep_their_letters(read, data, book, word):
    assert word in read(data / "languages" / f"{book}.txt").words
