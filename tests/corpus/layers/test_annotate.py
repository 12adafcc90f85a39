from pathlib import Path

import polars as pl
import pytest

from lmsql.core.errors import LmsqlError
from lmsql.corpus.layers.alignment import Analysis, Passage, aligned

TAGS = "select form, lemma, pos, dep, head, entity from tokens order by sentence, position"


def test_a_divided_token_takes_its_head_and_a_joined_one_hangs_on_its_first_word():
    (passage,) = Passage.all_of("count's\ne-mail", ["count's", "e", "-", "mail"], 100)
    theirs = [
        Analysis(0, 5, 2, "count", "NOUN", "NN", "", "poss", "PERSON", True),
        Analysis(5, 7, 0, "'s", "PART", "POS", "", "case", "", False),
        Analysis(8, 14, 2, "e-mail", "NOUN", "NN", "", "ROOT", "", False),
    ]
    rows = [(row[0], row[1], *row[4:7]) for row in aligned(passage, theirs)]
    assert rows == [
        ("count", "NOUN", "poss", 2, "PERSON"),
        ("", "NOUN", "root", 0, ""),
        ("", "PUNCT", "punct", 2, ""),
        ("", "NOUN", "goeswith", 2, ""),
    ]


@pytest.mark.slow
def test_it_keeps_the_tokens_and_its_lemmas_know_their_sentence(db, file, pipeline):
    db.add("c", file("Mary's brother saw the\nleaves. He leaves a saw in Paris."))
    before = db.sql("select form from tokens order by sentence, position")
    done = db.annotate("c", model=pipeline)
    assert done["layer"].to_list() == ["lemma", "pos", "tag", "morph", "dep", "entity"]
    assert "en_core_web_sm 3." in db.show("c")["layers"].item()
    tags = db.sql(TAGS)
    assert tags.select("form").equals(before)
    assert tags.row(0) == ("Mary's", "mary", "PROPN", "poss", 2, "PERSON")
    assert tags.filter(form="saw")["lemma"].to_list() == ["see", "saw"]
    assert db.count("c", '"saw"', cql=True, unit="lemma")["value"].to_list() == ["saw", "see"]
    assert db.ngrams("c", unit="lemma", top=0).filter(ngram="see")["count"].item() == 1


@pytest.mark.slow
def test_only_what_is_missing_is_done(db, tagged, file, pipeline, caplog):
    tagged("c", "Mary/X/2/dep left=leaf/X/0/root")
    db.annotate("c", model=pipeline)
    db.add("c", file("The dogs bark."), append=True)
    done = db.annotate("c", model=pipeline)
    assert "Tagged 2 sentences" in caplog.text  # The first still lacked the layer of lemmas.
    assert done.filter(layer="pos")["sentences"].to_list() == [1, 1]
    tags = db.sql(TAGS)
    assert tags.row(0) == ("Mary", "mary", "X", "dep", 2, "PERSON")
    assert tags["lemma"].to_list() == ["mary", "leaf", "the", "dog", "bark", "."]
    db.add("c", file("Cats purr."), append=True)
    caplog.clear()
    db.annotate("c", model=pipeline)
    assert "Tagged 1 sentence." in caplog.text
    db.annotate("c", model=pipeline)
    assert "has every layer" in caplog.text
    db.annotate("c", model=pipeline, replace=True)
    assert db.sql(TAGS).row(1)[:3] == ("left", "leave", "VERB")
    assert set(db.check()["status"]) == {"ok"}


@pytest.mark.slow
def test_a_long_sentence_is_parsed_in_pieces(db, lines, pipeline, monkeypatch):
    monkeypatch.setattr("lmsql.corpus.layers.tagging.LONGEST_PASSAGE", 3)
    lines("c", "the dog barked the dog barked")
    db.annotate("c", model=pipeline)
    assert db.sql(TAGS)["head"].to_list() == [2, 3, 0, 5, 6, 0]


@pytest.mark.slow
def test_the_names_of_frankenstein(db, data, pipeline):
    db.add("book", data / "books" / "frankenstein.txt")
    db.annotate("book", model=pipeline)
    names = db.entities("book", top=0)
    counts = dict(names.select("name", "count").rows())
    assert 85 <= counts["Elizabeth"] <= 92
    assert 54 <= counts["Clerval"] <= 59
    assert names.filter(pl.col("name").str.contains("Felix"))["type"].to_list() == ["person"]
    assert db.sql("select count(*) = count(distinct sentence) from tokens where head = 0").item()


@pytest.mark.slow
def test_the_tags_are_as_good_as_spacys_own(db, pud, pipeline):
    import spacy

    gold = pud.sql(
        "select text, list(form order by position) as forms, list(pos order by position) as tags "
        "from tokens join sentences using (sentence) group by sentence, text order by sentence"
    )
    db.add("raw", gold.select("text"), segment="line")
    db.annotate("raw", model=pipeline)
    ours = db.sql(
        "select list(form order by position), list(pos order by position) from tokens "
        "group by sentence order by sentence"
    ).rows()
    folders = [each.parent for each in Path(pipeline).glob("*/config.cfg")]
    docs = spacy.load(folders[0] if folders else pipeline).pipe(gold["text"])
    theirs = [([t.text for t in doc], [t.pos_ for t in doc]) for doc in docs]

    def placed(text, forms, tags):
        (passage,) = Passage.all_of(text, forms, len(forms))
        return dict(zip(passage.spans, tags, strict=True))

    def accuracy(tagged):
        """Over the tokens that it splits as the treebank does."""
        right = [
            tag == truth[span]
            for (text, *given), own in zip(gold.rows(), tagged, strict=True)
            for truth in [placed(text, *given)]
            for span, tag in placed(text, *own).items()
            if span in truth
        ]
        return sum(right) / len(right)

    assert accuracy(ours) > accuracy(theirs) - 0.005 > 0.9


@pytest.mark.slow
def test_what_is_missing_is_named(tea, tmp_path, monkeypatch):
    with pytest.raises(LmsqlError, match="-m spacy download no_such_pipeline"):
        tea.annotate("tea", model="no_such_pipeline")
    with pytest.raises(LmsqlError, match="Cannot load"):
        tea.annotate("tea", model=tmp_path)
    monkeypatch.setattr("importlib.util.find_spec", lambda name: None)
    with pytest.raises(LmsqlError, match=r'pip install "\.\[spacy\]"'):
        tea.annotate("tea")


@pytest.mark.slow
def test_a_part_is_tagged_alone_and_the_rest_later(db, pipeline, caplog):
    db.add("c", pl.DataFrame({"text": ["Dogs bark.", "Cats sleep. They purr.", "Hens lay."]}))
    db.subset("c", "cats", where="document = 2")
    for replace in (False, True):
        assert set(db.annotate("c:cats", model=pipeline, replace=replace)["sentences"]) == {2}
    assert db.count("c:cats", '[pos="PRON"]', cql=True)["value"].item() == "they"
    with pytest.raises(LmsqlError, match="no parts of speech in 2 sentences"):
        db.count("c", '[pos="PRON"]', cql=True)
    assert set(db.annotate("c", model=pipeline)["sentences"]) == {4}
    assert set(db.annotate("c:cats", model=pipeline, replace=True)["sentences"]) == {4}
    assert db.count("c", '[pos="PUNCT"]', cql=True)["count"].item() == 4
