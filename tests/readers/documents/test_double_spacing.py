import textwrap

import pytest

from lmsql.readers.options import Loading
from lmsql.readers.sources.finding import Source
from lmsql.readers.tasks import sliced

PARAGRAPH = (
    "The ferry left at dawn, before the fog had lifted from the water, and nobody on the quay saw "
    "it go. Marta stood at the rail with her father's letter in her hand and watched the town grow "
    "small. She had not slept for two nights, and she did not expect to sleep on the third."
)
VERSE = """The ferry left the quay at break of day,
And all the town was hidden in the grey,
While Marta held the letter in her hand
And watched the water widen from the land
"""
FREE_VERSE = """the ferry leaves
and nobody on the quay is there to see it go
a letter in her hand
fog
two nights without sleep and now a third
"""


def wrapped(width=60):
    return "\n\n".join([textwrap.fill(PARAGRAPH, width)] * 3) + "\n"


@pytest.mark.parametrize("width", [40, 72, 100])
@pytest.mark.parametrize("line_end", ["\n\n", "\r\n\r\n", "\r\r\n", "\n \n"])
def test_double_spaced_prose_gives_its_sentences(load, told, shrink, width, line_end):
    single = load(wrapped(width))
    assert not told.text
    double = wrapped(width).replace("\n", line_end)
    assert load(double).forms == single.forms
    assert "Took out the blank line" in told.text
    told.clear()
    assert len(load(double, input_format="text").texts) > len(single.texts)
    assert "Give double_spaced=True" in told.text and told.records[0].levelname == "WARNING"
    told.clear()
    shrink(7, 50)
    joined = load(double, double_spaced=True, encoding="utf-8")
    assert joined.forms == single.forms
    assert joined.sentences["paragraph"].equals(single.sentences["paragraph"])
    assert not told.text


@pytest.mark.parametrize("text", [VERSE, FREE_VERSE, PARAGRAPH.replace(". ", ".\n") + "\n"])
def test_verse_and_one_line_paragraphs_get_no_warning(load, told, text):
    load(text.replace("\n", "\n\n") * 4)
    assert "blank line" not in told.text


def test_text_for_an_older_model_is_single_spaced_too(load, first_rules):
    with first_rules():
        assert load(wrapped().replace("\n", "\n\n")).forms == load(wrapped()).forms


def test_lines_as_sentences_get_no_warning(load, told):
    load(wrapped().replace("\n", "\n\n"), segment="line")
    assert not told.text


def test_chapters_are_single_spaced_too(load):
    book = f"Chapter 1\n\n{wrapped()}\nChapter 2\n\n{wrapped()}"
    joined = load(book.replace("\n", "\n\n"), chapters=True, double_spaced=True)
    assert joined.text_of(1) + joined.text_of(2) == book


def test_a_cluster_reads_such_a_file_whole(file):
    def slices(text):
        return len(sliced(Source(str(file(text * 400)), "a"), Loading.of({}), 100_000))

    assert slices(wrapped() + "\n") > 1
    assert slices(wrapped().replace("\n", "\n\n")) == 1
