import polars as pl
import pytest

from lmsql.core.errors import LmsqlError

# The words of speech are those in capitals.
CASES = [
    "“HELLO THERE,” she said. “I AM HERE. ARE ‘YOU’?” he nodded.",
    '"HELLO," she said, "AND--"--and left. he cried--"\'TIS SO!"',
    "“IT GOES ON\n\nnot here\n\n“AND ON.” the end”",
    "‘THE DOGS’ BOWLS AREN’T FULL,’ he said of the cats’ ‘FOOD’ and ‘DRINK’.",
    "'MY 'OUSE,' he said. 'tis the boys' turn in the '90s.",
    "„GUTEN TAG“, sagte er. »WAS?« dachte sie, ‚JA‘.",
    "il dit : « BONJOUR, L’AMI. » puis rien.\n\n« ET ENCORE\n\n» ET TOUJOURS. » fin.",
    "--OUI, MONSIEUR.\n\nun mot--et un autre.\n\n— NON.",
    "—HOLA —dijo él—. ¿QUÉ TAL?\n\n— Я — ВРАЧ, — сказал он. — ДА.",
    "— HELLO.\n1 left.\n— GOODBYE.\n“OPEN.\n42 closed.",
    "- an item\n\n”HEJ”, sa han. 「YES」 no",
]


@pytest.mark.parametrize("tokenizer", ["words", "characters"])
def test_speech_is_found_by_its_marks(db, tokenizer):
    db.add("c", pl.DataFrame({"text": CASES}), tokenizer=tokenizer)
    wrong = db.sql(
        r"select document, form from tokens where regexp_matches(form, '^\pL') "
        "and is_speech <> (form = upper(form)) order by all"
    )
    assert wrong.rows() == []


def test_a_french_speech_tag_is_narration(db, file):
    text = "— Oui, dit-il, je viens.\n\n« Quoi ! s’écria la fille. Il est, dit-on, riche. »"
    db.add("c", file(text), language="fr", encoding="utf-8")
    told = db.sql("from tokens where not (is_speech or is_punctuation) order by sentence, position")
    assert " ".join(told["word"]) == "dit il s' écria la fille"


@pytest.mark.parametrize(("name", "share"), [("frankenstein", 0.403), ("monte-cristo", 0.567)])
def test_the_share_of_speech_in_a_novel(books, name, share):
    query = "select avg(is_speech::int) from tokens where corpus = $c and not is_punctuation"
    assert books.sql(query, {"c": name}).item() == pytest.approx(share, abs=0.003)


@pytest.fixture
def story(db, file):
    db.add("c", file("“Come in,” said Ann, “in here.” Ann sat. “Come!”"), encoding="utf-8")
    return db


def test_no_ngram_or_match_crosses_the_other_voice(story):
    pairs = story.ngrams("c@speech", 2, punctuation="drop")
    assert pairs.select("ngram", "per_million").rows() == [("come in", 2e5), ("in here", 2e5)]
    assert story.ngrams("c@narration")["ngram"].to_list() == ["ann", "said", "sat"]
    assert story.count("c@narration", '"ann" []{2}', cql=True)["value"].to_list() == ["ann sat ."]
    assert story.concordance("c@speech", "in in", punctuation="drop").is_empty()
    assert story.collocates("c@speech", "come")["word"].to_list() == ["in"]


def test_the_two_voices_are_compared_as_texts(story, caplog):
    found = story.keywords("c@speech", "c@narration", top=0)
    assert found.select("word", "count_a", "count_b").row(-1) == ("ann", 0, 2)
    assert "overlap" not in caplog.text
    assert story.sql("from keywords('c@speech', 'c@narration')").equals(found)
    assert story.sql(story.show_sql(lambda db: db.ngrams("c@speech", 2))).equals(
        story.ngrams("c@speech", 2)
    )


def test_a_model_of_speech_takes_each_quotation_for_a_sentence(story, caplog):
    story.train("m", "c@speech", order=2, smoothing="mle", punctuation="drop")
    assert story.prob("m", "come", after="<BOS>")["probability"].item() == pytest.approx(2 / 3)
    caplog.clear()
    story.perplexity("m", "c@narration")
    assert "was trained on" not in caplog.text


def test_a_file_has_voices_too(db, file):
    path = file('"Yes," he said.')
    assert db.ngrams(f"{path}@speech")["ngram"].to_list() == ["yes"]
    with pytest.raises(LmsqlError, match="has no speech"):
        db.ngrams(f"{file('He said nothing.')}@speech")


def test_a_sentence_of_thousands_of_marks_has_its_speech(db):
    db.add("c", pl.DataFrame({"text": ['a well-known "NAME" and ' * 2_000]}))
    said = db.sql("select form, count(*) from tokens where is_speech group by all order by all")
    assert said.rows() == [('"', 4_000), ("NAME", 2_000)]
