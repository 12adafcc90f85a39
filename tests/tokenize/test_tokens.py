import duckdb
import polars as pl
import pytest

from lmsql.core.errors import UsageError
from lmsql.tokenize.patterns import patterns
from lmsql.tokenize.tokenizer import Characters, Whitespace, Words
from lmsql.tokenize.vocabulary import describe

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
    ("Love #snow, says @ann_k. The snow", "Love #snow , says @ann_k . The snow"),
    ("#1 (#2nd) #été @10 @ann_ @ann.k.", "# 1 ( #2nd ) #été @ 10 @ann_ @ann.k ."),
    ("@ann@a.social ＃雪 @ann_müller's", "@ann@a.social ＃雪 @ann_müller's"),
    ("the U.S.'s and Jr.’s 'U.S.' 3.5's", "the U.S.'s and Jr.’s ' U.S. ' 3.5's"),
    ("snake_case a‿b a__b", "snake_case a‿b a _ _ b"),
    ("word:word end.Then a;b 1;2", "word : word end . Then a ; b 1 ; 2"),
    ("Hawai‘i don´t étudiant·e Home·About 한·미", "Hawai‘i don´t étudiant·e Home · About 한 · 미"),
    ('צה"ל צה״ל ג׳ירפה וכו\' "שלום"', 'צה"ל צה״ל ג׳ירפה וכו\' " שלום "'),
    ("Ինչո՞ւ ես։", "Ինչո՞ւ ես ։"),
    ("۱۲٫۵ ١٬٠٠٠ ۱۲٪ १,००० ३.५", "۱۲٫۵ ١٬٠٠٠ ۱۲٪ १,००० ३.५"),
    ("３．１４ 2019，2020 1'000.50 10\u202f000", "３．１４ 2019 ， 2020 1'000.50 10\u202f000"),
]
BY_CONTEXT = [
    ("(see this:) and so;(then)", "( see this : ) and so ; ( then )"),
    ("Note:Paris, voici :Paris, and:/or", "Note : Paris , voici : Paris , and : / or"),
    ("x<3 or <30", "x < 3 or < 30"),
    ("on p.5 he left.2", "on p . 5 he left . 2"),
    ("Dante\u0300s won\xadder\u200eful", "Dantès wonderful"),
    ("govern\xad\nment govern\xad \r\n  ment a\xad b", "government government a b"),
    ("C#m me@home &#x27; #snow#ice", "C # m me @ home & # x27 ; #snow #ice"),
    ("_any_one, every_one_, @the_real_.", "_ any _ one , every _ one _ , @the_real_ ."),
    ("the lake² of 3 km²", "the lake ² of 3 km²"),
    ("'שלום'", "' שלום '"),
]


@pytest.mark.parametrize(("text", "forms"), BY_PATTERN + BY_CONTEXT)
def test_words_are_tokenized_as_documented(text, forms):
    assert WORDS.tokenize_typed([text])[0] == forms.split(" ")


@pytest.mark.parametrize(
    ("language", "text", "forms"),
    [
        ("fi", "USA:ssa TV:pä 3,5:n sanoi:Hei :p", "USA:ssa TV:pä 3,5:n sanoi : Hei :p"),
        ("sv", "S:t EU:s 1:a", "S:t EU:s 1:a"),
        ("de", "Lehrer:innen sagte:nein", "Lehrer:innen sagte : nein"),
        ("en", "USA:ssa", "USA : ssa"),
    ],
)
def test_a_colon_is_inside_a_word_only_where_the_language_writes_one(language, text, forms):
    assert Words(language=language).tokenize_typed([text])[0] == forms.split(" ")


def test_the_first_rules_part_what_the_second_keep():
    text = "#snow @ann_k U.S.'s ۱۲٫۵ govern\xad\nment lake²"
    forms = "# snow @ ann _ k U.S. ' s ۱۲ ٫ ۵ govern ment lake²"
    assert Words(rules=1).tokenize_typed([text])[0] == forms.split(" ")


@pytest.mark.parametrize(
    ("language", "variant", "word"),
    [
        ("en", "ofﬁce", "office"),
        ("en", "ＡＢＣ１", "abc1"),
        ("en", "𝐁𝐨𝐥𝐝", "bold"),
        ("en", "Congreſs", "congress"),
        ("en", "don‘t", "don't"),
        ("en", "❤\ufe0f", "❤"),
        ("ar", "كتـــاب", "كتاب"),
        ("ar", "ﻛﺘﺎﺏ", "كتاب"),
        ("fa", "ﻛﺘﺎﺏ", "کتاب"),
        ("he", "צה״ל", 'צה"ל'),
        ("ja", "ｶﾞｽ", "ガス"),
        ("ja", "３．１４", "3.14"),
        ("ro", "Şi", "și"),
    ],
)
def test_variant_code_points_give_one_word_from_the_second_rules(language, variant, word):
    forms = pl.Series([variant, word])
    described = describe(forms, Words(language=language))
    assert described.select("form", "word").rows() == [(variant, word), (word, word)]
    assert describe(forms, Words(language=language, rules=1))["word"].n_unique() == 2


def test_what_is_no_variant_keeps_its_spelling():
    forms = ["x²", "½", "，", "‘", "\ufe0f", "ـــ", "ş"]
    assert describe(pl.Series(forms), WORDS)["word"].to_list() == forms
    assert describe(pl.Series(["ﬁ"]), CHARACTERS)["word"].item() == "ﬁ"


def test_duckdb_reads_the_word_pattern_alike():
    texts, forms = zip(*BY_PATTERN, strict=True)
    query = "select regexp_extract_all(unnest(?), ?)"
    found = duckdb.sql(query, params=[list(texts), patterns("en", 2).token]).fetchall()
    assert [" ".join(row[0]) for row in found] == list(forms)


def test_whitespace_splits_on_ascii_space_and_changes_nothing():
    text = " A\xa0b,  <s>\te\u0300\v\x1cx\r\n"
    assert WHITESPACE.tokenize_typed([text])[0] == ["A\xa0b,", "<s>", "e\u0300", "\x1cx"]


def test_a_run_of_spaces_is_one_character_even_after_a_typed_history():
    assert CHARACTERS.tokenize_typed(["e\u0300a \r\n\xa0b "])[0] == ["è", "a", "▁", "b", "▁"]


@pytest.mark.parametrize(("text", "tokenizer"), [("", CHARACTERS), (" ", WORDS), (" ", WHITESPACE)])
def test_an_empty_history_has_no_tokens(text, tokenizer):
    assert tokenizer.tokenize_typed([text])[0] == []


def test_undecodable_typed_text_is_wrong_usage():
    with pytest.raises(UsageError, match="not valid Unicode"):
        WORDS.tokenize_typed(["caf\udce9"])[0]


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
    assert 'tokenizer="characters"' in told.text


def words_of(text, language="en"):
    tokenizer = Words(language=language)
    described = describe(pl.Series(tokenizer.tokenize_typed([text])[0]), tokenizer)
    return described.filter(~pl.col("is_punctuation"))["word"].to_list()


@pytest.mark.parametrize("mark", "'’ʼ´`′＇\u1fbd\u1fbf")
@pytest.mark.parametrize(
    ("language", "text", "words"),
    [
        ("grc", "ἀλλ' ἐγώ, δι' ἣν λόγος'.", "ἀλλ' ἐγώ δι' ἣν λόγος"),
        ("en", "κατ' αὐτόν", "κατ' αὐτόν"),
        ("en", "'Tis the dogs' 1990's, don't go.", "tis the dogs 1990's don't go"),
        ("fr", "L'homme qu'il aime aujourd'hui", "l' homme qu' il aime aujourd'hui"),
        ("fr", "l'« eau »", "l' eau"),
        ("it", "un po' d'acqua", "un po d' acqua"),
        ("uk", "п'ять", "п'ять"),
    ],
)
def test_every_look_alike_of_an_apostrophe_gives_the_same_words(language, text, words, mark):
    assert words_of(text.replace("'", mark), language) == words.split()


def test_what_only_looks_like_an_elision_or_a_quote():
    assert words_of("εἶπε ‘τὸν λόγον’ δ\u0313 ἦν", "grc") == ["εἶπε", "τὸν", "λόγον", "δ'", "ἦν"]
    assert words_of("Hawaiʻi Hawai‘i `code` here") == ["hawai'i", "hawai'i", "code", "here"]
    assert words_of("ʼyaʼya", "ha") == ["'ya'ya"]
