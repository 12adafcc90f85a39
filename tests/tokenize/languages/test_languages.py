import sys

import polars as pl
import pytest

from lmsql.core.choices import TokenizerName
from lmsql.core.errors import LmsqlError
from lmsql.readers.options import Loading
from lmsql.tokenize.sentences import split_sentences
from lmsql.tokenize.tokenizer import Characters, Tokenizer, Words
from lmsql.tokenize.vocabulary import derive, describe

BEIJING = "我爱北京。我爱你。"


def words_in(language):
    return Loading.of({"language": language}).tokenizer


def described(text, tokenizer):
    vocabulary = describe(pl.Series(tokenizer.tokenize_typed([text])[0]), tokenizer)
    return vocabulary.hstack(derive(vocabulary, tokenizer))


def remove_icu(monkeypatch):
    monkeypatch.setitem(sys.modules, "icu4py", None)


@pytest.mark.parametrize("given", ["fr", "FR", "French", "fra", "fre", "fr-CA", "fr_FR.UTF-8"])
def test_a_language_is_a_code_or_a_name(given):
    assert words_in(given).language == "fr"


@pytest.mark.parametrize(
    ("language", "text", "words"),
    [
        ("fr", "L'homme et l’eau", "l' homme et l' eau"),
        ("fr", "jusqu'à aujourd'hui qu'il", "jusqu' à aujourd'hui qu' il"),
        ("fr", "un vol.", "un vol ."),
        ("en", "l'homme vol.", "l'homme vol."),
        ("it", "dell'arte un'ora", "dell' arte un' ora"),
        ("ca", "l'home d'una col·lecció", "l' home d' una col·lecció"),
        ("de", "z. B. Nr. 5 usw.", "z. b. nr. 5 usw."),
        ("tr", "İSTANBUL ılık ILIK", "istanbul ılık ılık"),
    ],
)
def test_words_follow_the_language(language, text, words):
    assert described(text, words_in(language))["word"].to_list() == words.split()


@pytest.mark.parametrize(
    ("language", "text"),
    [
        ("tr", "Doç. Ayşe geldi. Sonra gitti."),
        ("de", "Frl. Grete kam. Er ging."),
        ("zh", BEIJING),
        ("fr", "--M. Morrel lit la p. 12. Il part."),
        ("tr", "M.Ö. 5. yüzyılda II. Ramses geldi. Gitti."),
    ],
)
def test_sentences_follow_the_language(language, text):
    assert len(split_sentences(pl.Series([text]), words_in(language))[0]) == 2


@pytest.mark.parametrize(
    ("language", "text", "words"),
    [
        ("zh", "𠮷。我爱北\r\n京，3.5 a.org/北京", "𠮷 。 我 爱 北京 ， 3.5 a.org/北京"),
        ("ja", "私は学生です", "私 は 学生 です"),
        ("th", "ฉันรักแมว", "ฉัน รัก แมว"),
    ],
)
def test_the_extra_finds_words_without_spaces(language, text, words):
    pytest.importorskip("icu4py")
    assert words_in(language).tokenize_typed([text])[0] == words.split()
    assert not words_in(language).warn_if_unsuited(pl.Series([text]))


def test_without_the_extra_runs_are_announced_and_stay_runs(monkeypatch, caplog):
    with monkeypatch.context() as patch:
        remove_icu(patch)
        uncut = words_in("zh")
        assert uncut.warn_if_unsuited(pl.Series([BEIJING]))
    assert '".[icu]"' in caplog.text
    inherited = Loading.of({"language": "zh"}, uncut).tokenizer
    assert inherited.tokenize_typed(["我爱北京"])[0] == ["我爱北京"]


def test_a_model_tokenized_by_dictionary_scores_nothing_without_it(db, file, monkeypatch):
    pytest.importorskip("icu4py")
    text = file(BEIJING)
    db.train("model", text, language="zh", encoding="utf-8")
    remove_icu(monkeypatch)
    with pytest.raises(LmsqlError, match="icu"):
        db.perplexity("model", text, encoding="utf-8")


@pytest.mark.parametrize(
    ("language", "opening", "tokens", "text"),
    [
        ("fr", "C'", "est l' eau .", "C'est l'eau."),
        ("zh", "我", "说 ： 「 北京 」 。 好", "我说：「北京」。好"),
        ("ja", "", "私 は New York", "私は New York"),
    ],
)
def test_generated_text_is_spaced_as_the_language_is(language, opening, tokens, text):
    assert Words(language=language).join(tokens.split(), opening) == text


@pytest.mark.parametrize("tokenizer", [TokenizerName.WORDS, TokenizerName.WHITESPACE])
def test_possessives_share_a_lemma_and_a_stem(tokenizer):
    words = described("car Cars car’s cars'", Tokenizer.named(tokenizer)()).filter(
        is_punctuation=False
    )
    assert words["lemma"].to_list() == words["stem"].to_list() == ["car"] * 4


def test_participles_go_to_the_verb_in_use():
    words = described("thinking fixed played hoping changing breathed gone", Words())
    assert " ".join(words["lemma"]) == "think fix play hope change breathe go"


def test_lemmas_are_folded_and_numbers_are_their_own():
    assert described("Häuser 1990er", words_in("de"))["lemma"].to_list() == ["haus", "1990er"]


def test_a_language_without_lemmas_keeps_its_words_and_says_so(caplog):
    assert described("Cars", words_in("yo")).select("lemma", "stem").row(0) == ("cars", "cars")
    assert "no lemmas" in caplog.text and "no stems" in caplog.text


def test_characters_are_their_own_lemmas():
    assert described("Is", Characters())["lemma"].to_list() == ["i", "s"]
