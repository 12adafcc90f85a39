import polars as pl
import pytest

from lmsql.core.errors import LmsqlError, UsageError
from lmsql.readers.options import Loading
from lmsql.readers.phrase_lists import read_phrases
from lmsql.tokenize.sentences import split_sentences

LISTED = (
    "San Francisco\nSan Francisco Bay\nstate-of-the-art\nMD\tM.D.\nNYC\tNew York\n"
    "st. louis\nAmer. Chem. Soc\nYahoo!\n"
)


@pytest.fixture
def listed(file):
    return Loading.of({"phrases": file(LISTED)}).tokenizer


@pytest.mark.parametrize(
    ("text", "forms"),
    [
        (
            "in SAN\r\n  francisco, a state-of-the-art MD",
            "in SAN_francisco , a state-of-the-art M.D.",
        ),
        ("San Francisco Bay San Francisco", "San_Francisco_Bay San_Francisco"),
        ("San Franciscoville Pisan Francisco MDs", "San Franciscoville Pisan Francisco MDs"),
        ("nyc or new york", "New_York or New_York"),
        ("St. Louis st. louis", "St._Louis st._louis"),
        ("san_francisco", "san_francisco"),
    ],
)
def test_a_phrase_is_one_token(listed, text, forms):
    assert listed.tokenize_typed([text])[0] == forms.split()


def test_no_phrase_crosses_a_sentence(listed):
    forms = listed.tokenize(pl.Series(["to San", "Francisco", "", "NYC !", "a"]))
    assert forms.to_list() == [["to", "San"], ["Francisco"], [], ["New_York", "!"], ["a"]]


def test_a_stop_in_a_phrase_ends_no_sentence(listed):
    text = "The Amer.\nChem. Soc met Yahoo! Japan. I like Chem. So do you."
    assert [each.strip() for each in split_sentences(pl.Series([text]), listed)[0]] == [
        "The Amer.\nChem. Soc met Yahoo! Japan.",
        "I like Chem.",
        "So do you.",
    ]


def test_generated_phrases_have_spaces_and_addresses_do_not(listed):
    assert listed.join(["san_francisco", "a.org/b_c"], "") == "san francisco a.org/b_c"


def test_a_name_is_found_however_the_dictionary_splits_it(file):
    pytest.importorskip("icu4py")
    names = file("\ufeff美猴王\n")
    chinese = Loading.of({"phrases": names, "language": "zh"}).tokenizer
    assert "美猴王" in chinese.tokenize_typed(["那美猴王道"])[0]


@pytest.mark.parametrize(
    ("name", "text"),
    [
        ("a.txt", "Washington, D.C.\r\n\r\n MD \t M.D.\r\n"),
        ("a.txt", '"Washington, D.C."\nMD,M.D.'),
        ("a.csv", '\ufeffphrase,canonical\n"Washington, D.C.",\nMD, M.D.\n,\n'),
        ("a.csv", 'canonical,phrase\nM.D.,MD\n,"Washington, D.C."'),
        ("a.csv", "sep=;\nMy list;\nPhrase;Spelling\nMD;M.D.\nWashington,\xa0D.C.;\nMD;\n"),
    ],
)
def test_a_list_is_read_however_it_was_saved(file, name, text):
    assert read_phrases(file(text, name)) == (("MD", "M.D."), ("Washington, D.C.", None))


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("a b\nWashington, D.C.", "Line 2 .* one phrase or two columns"),
        ("a\tb\tc", "more than two columns"),
        ("MD\tM.D.\nmd\tMaryland", "second spelling"),
        ("word " * 50, "over 200 characters"),
        ("\n\n", "no phrases"),
    ],
)
def test_a_doubtful_list_is_refused(file, text, message):
    with pytest.raises(LmsqlError, match=message):
        read_phrases(file(text))


def test_characters_take_no_phrases(file):
    with pytest.raises(UsageError, match="characters"):
        Loading.of({"phrases": file(LISTED), "tokenizer": "characters"})
