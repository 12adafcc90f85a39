"""The language is found when none is given. The passages were written for these tests."""

import subprocess
import sys

import polars as pl
import pytest

from lmsql import LmsqlError
from lmsql.core.notices import recording
from lmsql.tokenize.languages.detection import main_language

PASSAGES = {
    "en": "The man went down to the river before dawn, because he wanted to see the herons. "
    "Nobody was there but an old fisherman, who was mending his nets beside a small fire. "
    "They talked about the weather until the sun came up over the hills.",
    "fr": "L'homme descendit à la rivière avant l'aube, parce qu'il voulait voir les hérons. "
    "Il n'y avait là qu'un vieux pêcheur, qui réparait ses filets près d'un petit feu. "
    "Cet homme lui parla du temps jusqu'à ce que le soleil se lève sur les collines.",
    "de": "Der Mann ging vor Tagesanbruch zum Fluss hinunter, weil er die Reiher sehen wollte. "
    "Dort war niemand außer einem alten Fischer, der an einem kleinen Feuer seine Netze flickte. "
    "Sie sprachen über das Wetter, bis die Sonne über den Hügeln aufging.",
    "nl": "De man liep voor zonsopgang naar de rivier, of er ook reigers te zien waren. Er was "
    "niemand, behalve een oude visser die in het riet zijn netten had gelegd. Het is hier koud, "
    "zei hij, en we spraken over het weer tot de zon boven de heuvels stond.",
    "ru": "Человек спустился к реке до рассвета, потому что хотел увидеть цапель. Там не было "
    "никого, кроме старого рыбака, который чинил сети у маленького костра.",
    "tr": "Adam balıkçılları görmek istediği için şafaktan önce nehre indi. Orada küçük bir ateşin "
    "yanında ağlarını onaran yaşlı bir balıkçıdan başka kimse yoktu. Güneş tepelerin üzerinden "
    "doğana kadar havadan konuştular.",
    "zh": "天亮以前，那个人走到河边，因为他想看看白鹭。那里只有一位老渔夫，正在一堆小火旁边"
    "修补渔网。他们一直谈论天气，直到太阳从山后升起来，然后一起回到村子里吃早饭。",
}
ENGLISH, FRENCH = PASSAGES["en"], PASSAGES["fr"]


def said_by(call, *arguments, **options):
    with recording() as said:
        call(*arguments, **options)
    return said


@pytest.mark.parametrize("code", PASSAGES)
def test_a_language_is_found_said_and_stored(db, file, code):
    said = said_by(db.add, "a", file(PASSAGES[code]))
    assert db.show("a")["language"].item() == code
    assert len(said.notices) == (code != "en")
    assert not said.warnings


@pytest.mark.parametrize(
    "text",
    ["L'homme dort.", "12 345 " * 90, "ACGTTGCAGT " * 50, "alpha beta gamma delta " * 30],
    ids=["short", "numbers", "bases", "labels"],
)
def test_short_or_doubtful_text_has_no_language(text):
    assert main_language(text) is None


def test_files_tables_frames_and_standard_input_are_read_in_their_language(db, file, cli):
    rows = pl.DataFrame({"text": FRENCH.split(". ")})
    for source in (file(FRENCH), file(rows.write_csv(), "rows.csv"), rows):
        assert db.count(source, "homme")["count"].item() == 2
    done = cli("count", "-", "homme", "--format", "json", stdin=FRENCH)
    assert done.json[0]["count"] == 2
    assert "Guessed the language of standard input: French" in done.err


def test_a_language_that_is_given_wins_in_silence(db, file):
    said = said_by(db.add, "a", file(FRENCH), language="en")
    assert db.count("a", "homme")["count"].item() == 1
    assert not said.notices + said.warnings


def test_a_long_paragraph_is_tokenized_as_if_its_language_had_been_given(db, file, monkeypatch):
    monkeypatch.setattr("lmsql.readers.sources.decoding.BLOCK_BYTES", 700)
    text = file("Am 3. Mai kam er usw. Am 4. Juni ging er wieder zum Fluss hinunter. " * 200)
    assert db.add("a", text)["sentences"].equals(db.add("b", text, language="de")["sentences"])


def test_english_does_not_wait_for_the_identifier(file, tmp_path):
    program = (
        "import lmsql, sys; db = lmsql.connect('w'); db.add('a', sys.argv[1]);"
        "db.add('a', sys.argv[1], append=True);"
        "sys.exit(bool({'py3langid', 'iso639'} & {*sys.modules}))"
    )
    assert (
        subprocess.run([sys.executable, "-c", program, file(ENGLISH)], cwd=tmp_path).returncode == 0
    )


def test_a_language_whose_dictionary_is_missing_is_refused(db, file, monkeypatch):
    monkeypatch.setitem(sys.modules, "icu4py", None)
    with pytest.raises(LmsqlError, match=r"Chinese.*\[icu\]"):
        db.add("a", file(PASSAGES["zh"]))
    db.add("a", file(PASSAGES["zh"]), tokenizer="characters")
    assert db.show("a")["language"].item() == "zh"


def test_an_append_and_a_model_keep_their_language(db, file):
    db.add("a", file(ENGLISH))
    db.train("m", "a", order=2)
    assert "l'homme" in db.score("m", file(FRENCH), by="token")["word"]
    [warning] = said_by(db.add, "a", file(FRENCH, "more.txt"), append=True).warnings
    assert "more.txt as English, but found another language: French" in warning
    assert db.count("a", "homme")["count"].item() == 1


def test_a_short_benchmark_is_tokenized_like_the_text_that_leaks_it(db, file):
    text, question = file(FRENCH), file(FRENCH.split(". ")[0])
    found = db.overlap(text, against=question, n=8)
    assert found.equals(db.overlap(text, against=question, n=8, language="fr"))


MEETINGS = {
    "compare": lambda db, a, b: db.compare(a, b),
    "keywords": lambda db, a, b: db.keywords(a, b),
    "overlap": lambda db, a, b: db.overlap(a, against=b),
    "train": lambda db, a, b: db.train("both", a, b, order=2),
    "perplexity": lambda db, a, b: db.perplexity("en2", b),
    "score": lambda db, a, b: db.score("en2", b),
    "mix": lambda db, a, b: db.mix("mixed", "en2", "fr2"),
}


@pytest.mark.parametrize("is_stored", [True, False])
@pytest.mark.parametrize("command", MEETINGS)
def test_languages_that_meet_get_a_warning(db, file, command, is_stored):
    files = file(ENGLISH), file(FRENCH)
    for code, path in zip(("en", "fr"), files, strict=True):
        db.add(code, path)
        db.train(f"{code}2", code, order=2)
    said = said_by(MEETINGS[command], db, *(("en", "fr") if is_stored else files))
    assert any("English" in each and "French" in each for each in said.warnings)


def test_a_file_in_another_language_than_the_rest_is_named(db, file):
    said = said_by(db.add, "a", file(ENGLISH * 9), file(FRENCH, "odd.txt"), file(ENGLISH * 9))
    [warning] = said.warnings
    assert "odd.txt as English" in warning


@pytest.mark.slow
def test_real_books(db, data):
    for code in ("de", "fr", "ru", "zh"):
        db.add(code, *data.glob(f"languages/{code}-*"))
        assert db.show(code)["language"].item() == code
    assert db.count("fr", "homme")["count"].item() == 425
