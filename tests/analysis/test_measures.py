import random

import polars as pl
import pytest
from polars.testing import assert_frame_equal

from lmsql.core.errors import LmsqlError, UsageError

ENGLISH = "It was late when the letter came, and I did not open it until the morning."
GERMAN = "Das Wetter war gestern sehr schlecht, also blieben wir zu Hause."
FRENCH = "Il faisait très beau hier, et nous sommes allés à la plage avec les enfants."


def texts(*each, **columns):
    return pl.DataFrame({"text": each, **columns})


def plain_mattr(words):
    width = min(500, len(words))
    shares = [len(set(words[k : k + width])) / width for k in range(len(words) - width + 1)]
    return sum(shares) / len(shares)


def plain_mtld(words):
    def one_way(words):
        factors, run = 0, []
        for word in words:
            run.append(word)
            if len(set(run)) / len(run) <= 0.72:
                factors, run = factors + 1, []
        factors += (1 - len(set(run)) / len(run)) / 0.28 if run else 0
        return len(words) / (factors or 1)

    return (one_way(words) + one_way(words[::-1])) / 2


def test_one_short_document_by_hand(db):
    found = db.measure(texts("The cat sat on the table. “Go away,” said Ann.", year=[1900]))
    first = "document id words sentences sentence_length word_length mattr mtld flesch speech_share"
    assert found.columns[:12] == [*first.split(), "language", "repeated_line_share"]
    assert found.columns[-4:] == ["source", "title", "chapter", "year"]
    row = found.row(0, named=True)
    assert (row["words"], row["sentences"], row["types"], row["sentence_length"]) == (10, 2, 9, 5)
    assert (row["word_length"], row["mattr"], row["speech_share"]) == (3.2, 0.9, 0.2)
    assert row["flesch"] == pytest.approx(206.835 - 1.015 * 5 - 84.6 * 12 / 10)


@pytest.mark.parametrize("piece", [10**6, 900])
def test_diversity_follows_the_plain_formulas(db, monkeypatch, piece):
    monkeypatch.setattr("lmsql.analysis.measures.STRETCH_WORDS", 30)
    monkeypatch.setattr("lmsql.analysis.measures.PIECE_TOKENS", piece)
    draw, lexicon = random.Random(0), [f"w{k}" for k in range(300)]
    weights = [1 / rank for rank in range(1, 301)]
    documents = [draw.choices(lexicon, weights, k=size) for size in (1500, 1, 40, 501, 700)]
    documents += [lexicon[:100], lexicon[:7] * 60]
    db.add("c", texts(*(" , ".join(each) for each in documents), side=list("abababa")))
    found = db.measure("c")
    assert found["mattr"].to_list() == pytest.approx(list(map(plain_mattr, documents)))
    assert found["mtld"].to_list() == pytest.approx(list(map(plain_mtld, documents)))
    joined = [[word for each in documents[k::2] for word in each] for k in (0, 1)]
    groups = db.measure("c", group_by="side")
    assert groups.select("label", "documents").rows() == [("a", 4), ("b", 3)]
    assert groups["words"].to_list() == list(map(len, joined))
    assert groups["mattr"].to_list() == pytest.approx(list(map(plain_mattr, joined)))
    assert groups["mtld"].to_list() == pytest.approx(list(map(plain_mtld, joined)))


def test_each_document_has_its_own_language(db):
    db.add(
        "c", texts(ENGLISH, GERMAN, FRENCH * 2, "12 345", "?!", k=[1, 1, 1, 2, 2]), language="en"
    )
    found = db.measure("c")
    assert found["language"].to_list() == ["en", "de", "fr", None, None]
    assert found["flesch"].is_null().to_list() == [False, True, True, False, True]
    assert found["words"][-1] == 0
    assert db.measure("c", group_by="k")["language"].to_list() == ["fr", None]


def test_the_signals_of_gopher_and_c4(db):
    page = (
        "Buy now\n  Buy now\n\n• read more...\n- #1 {of} 22\n\nPlease enable JavaScript to see the "
        "shop.\n\nLorem ipsum\n\nLorem ipsum\nBuy now\n\nLorem ipsum"
    )
    row = db.measure(texts(page)).row(0, named=True)
    assert (row["lines"], row["curly_brackets"], row["lorem_ipsum"]) == (9, 1, 3)
    ninths = {"repeated": 4, "bullet": 2, "ellipsis": 1, "punctuated": 1, "short": 8}
    for name, count in {**ninths, "boilerplate": 4}.items():
        assert row[f"{name}_line_share"] == pytest.approx(count / 9), name
    assert row["repeated_line_character_share"] == pytest.approx(36 / 121)
    assert row["repeated_paragraph_share"] == pytest.approx(1 / 6)
    assert (row["words"], row["stop_words"]) == (24, 3)
    assert (row["alphabetic_share"], row["symbol_ratio"]) == pytest.approx((22 / 24, 2 / 24))


def test_repeated_ngrams_are_shares_of_the_letters(db):
    found = db.measure(texts("a b c d e xxxxx a b c d e a b yyy", "a b c"), repeats=True)
    shares = found.select("top_2gram_share", "top_4gram_share", "^repeated_[56]gram_share$")
    assert shares.rows() == [(6 / 20, 8 / 20, 5 / 20, 0), (0, 0, 0, 0)]


def test_saved_measures_choose_documents(db, file):
    db.add("c", texts(ENGLISH, GERMAN, "the cat the cat"), language="en")
    db.measure("c", save=True, dictionary=file("category,term\nPets,cat\n", "d.csv"))
    assert db.measure("c", where="language = 'de'")["document"].to_list() == [2]
    db.measure("c", save=True, where="document = 1")
    saved = db.sql("select words, pets from documents order by document")
    assert saved.rows() == [(16, 0), (11, 0), (4, 500_000)]
    assert db.measure("c").columns[-4:] == ["source", "title", "chapter", "pets"]


def test_a_column_of_the_corpus_is_never_overwritten(db, caplog):
    db.add("c", texts(ENGLISH, language=["xx"]))
    for _ in range(2):
        found = db.measure("c", save=True)
        assert found.select("language", found.columns[-1]).row(0) == ("en", "xx")
    assert db.sql("select language, measured_language from documents").row(0) == ("xx", "en")
    assert "saved as 'measured_language'" in caplog.text


def test_only_whole_stored_documents_are_saved(db):
    db.add("c", texts("“Go,” he said. We went."))
    assert db.measure("c@speech").select("words", "speech_share").row(0) == (1, 1)
    db.subset("c", "first", where="sentence = 1", by="sentence")
    for name in ("c@speech", "c:first"):
        with pytest.raises(UsageError, match="whole documents"):
            db.measure(name, save=True)
    with pytest.raises(LmsqlError, match="needs a stored corpus"):
        db.measure(texts("a"), save=True)


def test_the_derived_table_and_the_shown_sql_give_the_same(db, monkeypatch):
    db.add("c", texts(ENGLISH, GERMAN), language="en")
    scanned = db.measure("c")
    assert_frame_equal(db.sql(db.show_sql(lambda db: db.measure("c"))), scanned)
    monkeypatch.setattr("lmsql.corpus.derived.segments.FEWEST_TOKENS", 0)
    assert_frame_equal(db.measure("c"), scanned)
    db.add("c", texts(FRENCH), append=True)
    assert db.measure("c")["language"].to_list() == ["en", "de", "fr"]
    assert_frame_equal(db.measure("c", where="document < 3"), scanned)


def test_export_takes_a_condition_on_saved_measures(db, tmp_path):
    db.add("c", texts(ENGLISH, GERMAN, url=["a", "b"]), language="en")
    db.measure("c", save=True)
    db.export("c", tmp_path / "de.jsonl", where="language = 'de'", original=True)
    assert pl.read_ndjson(tmp_path / "de.jsonl").rows() == [(GERMAN, "b")]
    db.export("c", tmp_path / "en.txt", where="language = 'en'")
    assert (tmp_path / "en.txt").read_text().endswith("morning .\n")
