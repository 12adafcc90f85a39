import hashlib
from contextlib import closing

import pytest

from lmsql import LmsqlError
from lmsql.core.choices import TokenSelection
from lmsql.corpus.opening import typed_text
from lmsql.corpus.query_tokens import stop_list, typed_words
from lmsql.engine.session import Session
from lmsql.tokenize.languages.stopwords import stop_lists, stop_words
from lmsql.tokenize.tokenizer import Words

# A text, and its content words. Both are model-written.
SAMPLES = {
    "ar": ("ذهب إلى البيت أو الى المدرسة وفي يوم فى مصر", "ذهب البيت المدرسة يوم مصر"),
    "bg": ("Това е къщата, в която той ще живее със сина си", "къщата живее сина"),
    "ca": ("L'home és a la casa d'un amic perquè hi viu", "home casa amic viu"),
    "cs": ("Řekl, že už není ve městě, protože má práci", "řekl městě práci"),
    "da": ("Så kan vi også se huset på bakken", "se huset bakken"),
    "de": ("Er weiß, dass der Weg schon immer lang war, und daß", "weiß weg lang"),
    "el": ("Το σπίτι της και ο κήπος ΕΙΝΑΙ από τους φίλους ΤΗΣ", "σπίτι κήπος φίλους"),
    "en": ("The old man and I don't have one king", "old man one king"),
    "es": ("Si el estado no tiene sentido, él también está así", "estado sentido"),
    "fa": ("این کتاب را که در ایران است می‌شود خواند كه اين", "کتاب ایران خواند"),
    "fi": ("Hän on myös talossa, eikä se ole vain hyvä", "talossa hyvä"),
    "fr": ("Il a dit qu’elle n'est plus dans cette maison", "dit maison"),
    "gu": ("આ ઘર અને તે પુસ્તક કોઇ માણસ માટે છે", "ઘર પુસ્તક માણસ"),
    "he": ("הוא לא היה בבית של הילד וגם את זה", "בבית הילד"),
    "hi": ("मैं घर में हूँ और वह किताब के लिए नहीं है", "घर किताब"),
    "hu": ("Ő is a ház előtt van, ha ők és õk a nagy cikk", "ház nagy cikk"),
    "id": ("Orang yang tidak ada di rumah itu adalah anak saya", "orang rumah anak"),
    "it": ("L'uomo può essere già nell'acqua perché è così", "uomo acqua"),
    "ja": ("私は猫が好きです", "猫 好き"),
    "ko": ("그리고 나는 그 학교 및 집 등 갈 수 있다", "학교 집 갈"),
    "ms": ("Awak tak boleh ke sekolah kerana dia di rumah", "sekolah rumah"),
    "nl": ("We zijn wel in het huis waar jij woont", "huis woont"),
    "no": ("Jeg må ikke være i huset på mer", "huset"),
    "pl": ("Ludzie, którzy są już w domu, mają też czas", "ludzie domu czas"),
    "pt": ("A casa é dele e não está sobre o rio", "casa rio"),
    "ro": ("Și omul şi copilul s-au dus în oraș cu toți, toţi", "omul copilul dus oraș"),
    "ru": ("Это всё ещё её дом, и все еще ее хорошо", "дом хорошо"),
    "sk": ("Ľudia, ktorí sú už v meste, majú tiež čas", "ľudia meste čas"),
    "sv": ("Jag ska också bara till huset på ön", "huset ön"),
    "tr": ("Bir ev İÇİN İle BİZ ve onun büyük değil MI bız", "ev büyük bız"),
    "uk": ("Це її місто, і він вже був у ньому з нами", "місто"),
    "vi": ("Tôi đã ở trong nhà của những người này và học", "nhà người học"),
    "zh": ("我们在北京，他們也在這個城市", "北京 城市"),
}


def test_every_list_has_a_sample():
    assert set(SAMPLES) == set(stop_lists())


@pytest.mark.parametrize("language", SAMPLES)
def test_function_words_go_and_content_words_stay(db, language):
    if language in ("ja", "zh"):
        pytest.importorskip("icu4py")
    text, content = SAMPLES[language]
    tokenizer, selection = Words(language=language), TokenSelection.of("word", "drop")
    with closing(Session(db.path, db.limits)) as session:
        listed = stop_list(
            language, [typed_text(session, text, tokenizer, selection.unit)], selection
        )
        stopped = session.engine.frame(listed)["word"]
    words = typed_words(text, tokenizer, selection)
    assert [word for word in words if word not in stopped] == content.split()


def test_a_greek_word_list_keeps_only_the_nouns(db, file):
    counts = db.ngrams(file("Το σπίτι της και ο κήπος"), language="el", stopwords="el")
    assert set(counts[:, 0]) == {"σπίτι", "κήπος"}


def test_the_english_list_is_that_of_the_first_release():
    assert (
        hashlib.sha256(" ".join(stop_words("English")).encode()).hexdigest()[:12] == "18034b7474b8"
    )


@pytest.mark.parametrize("given", ["yo", "grc", "list.txt"])
def test_without_a_list_the_error_names_those_that_there_are(db, file, given):
    with pytest.raises(LmsqlError, match="Give a file with a word a line, or one of ar, bg"):
        db.ngrams(file("a b"), stopwords=given)
