import pytest

from lmsql import LmsqlError


def test_a_word_and_its_forms_are_one_lemma(db, file):
    assert db.ngrams(file("car cars car's cars'"), unit="lemma")["ngram", "count"].rows() == [
        ("car", 4)
    ]


@pytest.mark.parametrize(("unit", "expected"), [("lemma", "pony"), ("stem", "poni")])
def test_a_model_and_the_views_read_by_the_unit(db, file, unit, expected):
    db.add("text", file("Dogs chased ponies."))
    db.train("model", "text", order=2, smoothing="mle", unit=unit)
    assert db.predict("model", after="chases", top=1)["word", "probability"].row(0) == (expected, 1)
    assert db.score("model", text="Dog chases pony.")["perplexity"].item() == 1
    assert db.sql(f"select {unit} from tokens where position = 3").item() == expected


def test_lemmas_once_derived_never_change(db, file, monkeypatch):
    db.add("text", file("Ponies."))
    db.ngrams("text", unit="stem")
    monkeypatch.delattr("lmsql.tokenize.vocabulary.derive")
    assert db.ngrams("text", unit="lemma")["ngram"].item() == "pony"


def test_lemmas_are_derived_where_they_cannot_be_stored(db, file, monkeypatch):
    def refuse(_):
        raise PermissionError

    db.add("text", file("Ponies."))
    monkeypatch.setattr("lmsql.storage.store.Store.stage", refuse)
    assert db.ngrams("text", unit="lemma")["ngram"].item() == "pony"
    assert not list(db.path.glob("data/*/lemmas*"))


def test_a_source_can_give_one_form_two_lemmas(db, file):
    rows = [f"{at}\tbetter\t{lemma}" + "\t_" * 7 for at, lemma in [(1, "good"), (2, "well")]]
    assert db.add("gold", file("\n".join(rows) + "\n\n", "gold.conllu"))["forms"].item() == 1
    assert db.ngrams("gold", 2, unit="lemma")["ngram"].item() == "good well"
    assert db.ngrams("gold", unit="form")["ngram", "count"].row(0) == ("better", 2)


@pytest.mark.parametrize("unit", ["word", "form", "lemma", "stem"])
def test_a_language_names_its_stop_words(db, file, unit):
    listed = db.ngrams(file("The king was very old."), stopwords="english", unit=unit)
    assert listed["ngram"].to_list() == ["king", "old"]


def test_stop_words_that_are_neither_file_nor_language_are_an_error(tea):
    with pytest.raises(LmsqlError, match="neither a file nor a language"):
        tea.ngrams("tea", stopwords="stop.txt")
