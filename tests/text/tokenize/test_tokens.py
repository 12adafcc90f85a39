import duckdb
import polars as pl
import pytest

from lmsql.core.errors import UsageError
from lmsql.text.tokenize.patterns import token
from lmsql.text.tokenize.tokenizer import Characters, Whitespace, Words
from lmsql.text.tokenize.vocabulary import describe

WORDS = Words()
WHITESPACE = Whitespace()
CHARACTERS = Characters()

# A text, and its forms with spaces between.
BY_PATTERN = [
    ("cold--dark well-known night—day", "cold -- dark well - known night — day"),
    ("the count's men won’t 'go' cars'", "the count's men won’t ' go ' cars '"),
    ("_very_ well", "_ very _ well"),
    ("4.3, .02% of 1,000 or 3.5% at 10:30.", "4.3 , .02% of 1,000 or 3.5% at 10:30 ."),
    ("$5 in the 1990s, 2nd, v1.2.3", "$ 5 in the 1990s , 2nd , v1.2.3"),
    ("Dr. J. Watson, M.D., Ph.D., e.g. etc.", "Dr. J. Watson , M.D. , Ph.D. , e.g. etc."),
    ("No, said I. He sat.", "No , said I . He sat ."),
    ("Wait...5 more… or", "Wait ... 5 more … or"),
    ("(see https://a.org/Help:Page?q=1.5&r=x).", "( see https://a.org/Help:Page?q=1.5&r=x ) ."),
    ("www.a.de/b_(c), example.com, a.b@c.org.", "www.a.de/b_(c) , example.com , a.b@c.org ."),
    ("fine :) :-( ;D <3 ^_^", "fine :) :-( ;D <3 ^_^"),
    ("नमस्ते दुनिया।", "नमस्ते दुनिया ।"),
    ("می\u200cخواهم \u200c", "می\u200cخواهم"),
    ("a\xa0b\u200bc\fd\u3000e", "a b c d e"),
    ("hi👍🏽👩\u200d👩\u200d👧🇫🇷🇩🇪❤\ufe0fyou", "hi 👍🏽 👩\u200d👩\u200d👧 🇫🇷 🇩🇪 ❤\ufe0f you"),
    ("a <s> \x1b", "a < s > \x1b"),
]
BY_CONTEXT = [
    ("(see this:) and so;(then)", "( see this : ) and so ; ( then )"),
    ("Note:Paris, voici :Paris, and:/or", "Note : Paris , voici : Paris , and : / or"),
    ("x<3 or <30", "x < 3 or < 30"),
    ("on p.5 he left.2", "on p . 5 he left . 2"),
    ("Dante\u0300s won\xadder\u200eful", "Dantès wonderful"),
]


@pytest.mark.parametrize(("text", "forms"), BY_PATTERN + BY_CONTEXT)
def test_words_are_cut_as_documented(text, forms):
    assert WORDS.tokenize_typed(text) == forms.split(" ")


def test_duckdb_reads_the_word_pattern_alike():
    texts, forms = zip(*BY_PATTERN, strict=True)
    query = "select regexp_extract_all(unnest(?), ?)"
    found = duckdb.sql(query, params=[list(texts), token("en")]).fetchall()
    assert [" ".join(row[0]) for row in found] == list(forms)


def test_whitespace_splits_on_ascii_space_and_changes_nothing():
    text = " A\xa0b,  <s>\te\u0300\v\x1cx\r\n"
    assert WHITESPACE.tokenize_typed(text) == ["A\xa0b,", "<s>", "e\u0300", "\x1cx"]


def test_a_run_of_spaces_is_one_character_even_after_a_typed_history():
    assert CHARACTERS.tokenize_typed("e\u0300a \r\n\xa0b ") == ["è", "a", "▁", "b", "▁"]


@pytest.mark.parametrize(("text", "tokenizer"), [("", CHARACTERS), (" ", WORDS), (" ", WHITESPACE)])
def test_an_empty_history_has_no_tokens(text, tokenizer):
    assert tokenizer.tokenize_typed(text) == []


def test_undecodable_typed_text_is_wrong_usage():
    with pytest.raises(UsageError, match="not valid Unicode"):
        WORDS.tokenize_typed("caf\udce9")


def test_a_form_gives_its_word_and_whether_it_is_punctuation():
    assert describe(pl.Series(["I’M", "--", "3.5%", ":D", "Dr.", "_"]), WORDS).rows() == [
        ("I’M", "i'm", False),
        ("--", "--", True),
        ("3.5%", "3.5%", False),
        (":D", ":d", True),
        ("Dr.", "dr.", False),
        ("_", "_", True),
    ]


def test_among_characters_spaces_and_vowel_signs_are_not_punctuation():
    described = describe(pl.Series(["▁", "\u0947", ","]), CHARACTERS)
    assert described["is_punctuation"].to_list() == [False, False, True]


def test_both_apostrophes_give_the_same_words_and_stay_as_written(load):
    curly, straight = load("I’m here"), load("I'm here")
    assert curly.words == straight.words == ["i'm", "here"]
    assert (curly.forms, straight.forms) == ([["I’m", "here"]], [["I'm", "here"]])


def test_a_script_without_spaces_gets_a_warning_only_as_words(load, told):
    load("我爱北京。我爱你。", tokenizer="characters")
    assert not told.messages
    load("我爱北京。我爱你。")
    assert "--tokenizer characters" in told.text
