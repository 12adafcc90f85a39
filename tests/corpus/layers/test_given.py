"""Layers that come with a file, and the tags as a unit."""

import duckdb
import pytest

from lmsql.core.errors import LmsqlError

LAYERS = "select form, pos, tag, morph, dep, head, entity from tokens order by sentence, position"
TEI = """<TEI xmlns="http://www.tei-c.org/ns/1.0"><text><body><p><s xml:id="s">
<name type="PER"><w xml:id="a" msd="UPosTag=PROPN|Number=Sing" pos="NNP">Ann</w></name>
<w xml:id="b" msd="UPosTag=VERB" pos="VBD">sat</w>
<linkGrp type="UD-SYN"><link ana="ud-syn:nsubj" target="#b #a"/>
<link ana="ud-syn:root" target="#s #b"/></linkGrp></s></p></body></text></TEI>"""
FILES = {
    "a.conllu": "1\tAnn\tAnn\tPROPN\tNNP\tNumber=Sing\t2\tnsubj\t_\tNE=U-PER\n"
    "2\tsat\tsit\tVERB\tVBD\t_\t0\troot\t_\tNE=O\n",
    "a.vrt": "<!-- #vrt positional-attributes: word pos xpos msd dephead deprel ner -->\n<s>\n"
    "Ann\tPROPN\tNNP\tNumber=Sing\t2\tnsubj\tB-PER\nsat\tVERB\tVBD\t_\t0\troot\tO\n</s>\n",
    "a.xml": TEI,
}
CATS = "The/DET cat/NOUN sat/VERB ./PUNCT\nA/DET sat/NOUN ./PUNCT"


@pytest.mark.parametrize("name", FILES)
def test_each_format_gives_its_layers_and_an_export_keeps_them(db, file, tmp_path, name):
    expected = [
        ("Ann", "PROPN", "NNP", "Number=Sing", "nsubj", 2, "PER"),
        ("sat", "VERB", "VBD", None, "root", 0, None),
    ]
    db.add("c", file(FILES[name], name))
    assert db.sql(LAYERS).rows() == expected
    db.export("c", tmp_path / "out.conllu")
    db.add("c", tmp_path / "out.conllu", replace=True)
    assert db.sql(LAYERS).rows() == expected


@pytest.mark.parametrize(("tag", "pos"), [("NN", None), ("NOUN", "NOUN")])
def test_an_unnamed_column_of_tags_is_guessed(db, file, caplog, tag, pos):
    db.add("c", file(f"cats\t{tag}\tcat\n", "a.vrt"))
    assert db.sql("select pos, coalesce(tag, pos), lemma from tokens").rows() == [(pos, tag, "cat")]
    assert "column 3 as lemma" in caplog.text


def test_names_in_tei_need_no_marked_words(db, file):
    body = "<p><persName>Mr. Holt</persName>'s in <placeName>Bath</placeName>. He left.</p>"
    db.add("c", file(f"<TEI><text><body>{body}</body></text></TEI>", "a.xml"))
    named = db.sql("select form, entity from tokens where entity is not null order by position")
    assert named.rows() == [("Mr.", "PERSON"), ("Holt's", "PERSON"), ("Bath", "PLACE")]


def test_a_head_outside_its_sentence_is_left_out_aloud(db, tagged, caplog):
    tagged("c", "a/X/9/dep b/X/0/root")
    assert db.sql("select head from tokens order by position")["head"].to_list() == [None, 0]
    assert "Left out the head of 1 token" in caplog.text


@pytest.mark.slow
def test_the_treebank_survives_an_export(pud, db, tmp_path):
    pud.export("pud", tmp_path / "out.conllu")
    db.add("pud", tmp_path / "out.conllu")
    for query in ("from tokens order by sentence, position", "from sentences order by sentence"):
        assert db.sql(query).equals(pud.sql(query))


def test_tags_make_ngrams_and_models(db, tagged, small_shards):
    tagged("c", CATS)
    pairs = db.ngrams("c", 2, unit="pos").select("ngram", "count")
    assert pairs.rows() == [("DET NOUN", 2), ("NOUN VERB", 1)]
    assert db.concordance("c", "NOUN VERB", unit="pos")["match"].item() == "cat sat"
    db.train("m", "c", order=2, smoothing="mle", unit="pos")
    assert db.prob("m", "VERB", after="DET NOUN")["probability"].item() == 0.5
    by_token = db.score("m", "c", by="token")
    assert by_token["word"].to_list()[:2] == ["DET", "NOUN"]
    typed = db.score("m", text="DET NOUN PUNCT")["log10_probability"].item()
    assert 10**typed == pytest.approx(0.5) == 10 ** db.load("m").score("DET NOUN PUNCT")
    assert db.score("m", "c", by="token").equals(by_token)


def test_text_without_tags_is_never_counted_as_if_it_had_them(db, tagged, file):
    tagged("c", CATS)
    db.add("c", file("A dog."), append=True)
    db.subset("c", "first", where="document = 1")
    with pytest.raises(LmsqlError, match=r"no parts of speech in 1 sentence\. `db.annotate"):
        db.ngrams("c", unit="pos")
    assert db.ngrams("c:first", unit="pos").height == 3
    with pytest.raises(LmsqlError, match="no parts of speech in 1 sentence"):
        db.count("c", '"a" [pos!="VERB"]', cql=True)
    assert db.count("c:first", '"a" [pos!="VERB"]', cql=True)["value"].to_list() == ["a sat"]
    assert db.sql("select count(*), count(pos) from tokens").row(0) == (10, 7)


@pytest.mark.slow
def test_a_catalog_file_counts_tags_as_lmsql_does(tea, tagged, tmp_path):
    tagged("c", CATS)
    tea.catalog(tmp_path / "catalog.duckdb")
    with duckdb.connect(tmp_path / "catalog.duckdb", read_only=True) as catalog:
        for query in ("ngrams('c', 2, unit := 'pos')", "ngrams('tea', unit := 'lemma')", "tokens"):
            query = f"from {query} order by all"
            assert catalog.sql(query).fetchall() == tea.sql(query).rows()
        for call, cause in [
            ("ngrams('tea', unit := 'pos')", "annotate"),
            ("matches('c', '[]')", "lmsql sql"),
        ]:
            with pytest.raises(duckdb.Error, match=cause):
                catalog.sql(f"from {call}").fetchall()


def test_many_small_corpora_have_the_same_tokens_read_together(db, tagged, file):
    tagged("a", CATS)
    for name, text in [("b", '"Open'), ("c", "Shut. He said 'no.'"), ("d", "The cat.")]:
        db.add(name, file(text))
    together = db.sql("from tokens order by all")
    for name, own in together.group_by("corpus"):
        assert db.sql("from tokens where corpus = $c order by all", {"c": name[0]}).equals(own)
    assert together["corpus"].n_unique() == 4
