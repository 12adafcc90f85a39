import pytest

from lmsql.core.errors import LmsqlError
from lmsql.readers.options import Loading
from lmsql.readers.sources.finding import Source
from lmsql.readers.tasks import sliced

SCAN = "The Har-\nbour is a well-\nknown harbour. "
SCAN += "We re-\nform it: re-form, re-form, reform. Bo¬\nats.\n"


@pytest.mark.parametrize("line_end", ["\n", "\r\n", "\r", " \n  "])
def test_a_broken_word_is_joined_if_the_text_has_it_whole(load, told, line_end):
    words = load(SCAN.replace("\n", line_end)).words
    assert " ".join(words) == (
        "the harbour is a well known harbour we re form it re form re form reform boats"
    )
    assert "Joined words" in told.text


def test_the_whole_word_may_be_in_a_later_block(load, shrink):
    shrink(50_000, 1_000_000)
    text = "The har-\nbour, a harbour. Wa-\nter. " + "We go on. " * 20_000 + "Water."
    assert load(text).words.count("water") == 2


@pytest.mark.parametrize(
    "options", [{"input_format": "text"}, {"tokenizer": "whitespace"}, {"segment": "line"}]
)
def test_text_that_is_taken_as_it_stands_stays_broken(load, options):
    assert load(SCAN, **options).text_of(1) == SCAN


@pytest.mark.parametrize("rest", ["We go.\n" * 400, "A well-\nknown man.\n" * 20])
def test_a_typed_book_whose_lines_end_in_a_few_hyphens_is_untouched(load, rest):
    text = "Come to-\nday, or today.\n" + rest
    assert load(text).text_of(1) == text


def test_a_scan_is_not_sliced(file):
    source = Source(str(file(SCAN * 50)), "")
    assert sliced(source, Loading.of({}), 200) == [source]


def block(*lines):
    return f"<TextBlock>{''.join(f'<TextLine>{line}</TextLine>' for line in lines)}</TextBlock>"


def word(content, half=0, whole=""):
    subs = f'SUBS_TYPE="HypPart{half}" SUBS_CONTENT="{whole}"' if half else ""
    return f'<String CONTENT="{content}" {subs}/>'


HEAD = "<Description><MeasurementUnit>pixel</MeasurementUnit></Description>"
PAGE = (
    f"<TopMargin>{block(word('12'))}</TopMargin><PrintSpace>"
    + block(word("ker", 2, "Bäcker") + word("Der") + "<SP/>" + word("(Zuk-", 1, "Zucker"))
    + block(word("ker)", 2, "Zucker") + word("ist") + word("al") + "<HYP/>", word("le."))
    + block(word("Ein") + word("En", 1, "Ende"))
    + "</PrintSpace>"
)


@pytest.mark.parametrize(
    ("name", "options"), [("a.xml", {}), ("a.txt", {}), ("a", {"input_format": "alto"})]
)
def test_alto_gives_the_words_of_its_page(read, file, name, options):
    markup = f'<alto xmlns="urn:alto">{HEAD}<Layout><Page>{PAGE}</Page></Layout></alto>'
    loaded = read(file(markup, name), **options)
    assert loaded.text_of(1) == "Der (Zucker) ist alle.\n\nEin Ende"


def test_other_xml_is_not_alto(read, file):
    with pytest.raises(LmsqlError, match="it has no <alto>"):
        read(file("<a>Snow</a>", "a.xml"), input_format="alto")
