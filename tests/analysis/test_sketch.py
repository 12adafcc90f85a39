import pytest
from treebanks import conllu

from lmsql.core.errors import LmsqlError

# "The old dog of Rome was loud. Dogs, cats and hens eat meat in barns.", in each scheme.
UD = """
The/DET/3/det old/ADJ/3/amod dog/NOUN/7/nsubj of/ADP/5/case Rome/PROPN/3/nmod was/AUX/7/cop loud/ADJ/0/root
Dogs=dog/NOUN/5/nsubj cats/NOUN/1/conj and/CCONJ/4/cc hens/NOUN/1/conj eat/VERB/0/root meat/NOUN/5/obj in/ADP/8/case barns/NOUN/5/obl
"""  # noqa: E501
SPACY = """
The/DET/3/det old/ADJ/3/amod dog/NOUN/6/nsubj of/ADP/3/prep Rome/PROPN/4/pobj was/AUX/0/ROOT loud/ADJ/6/acomp
Dogs=dog/NOUN/5/nsubj cats/NOUN/1/conj and/CCONJ/2/cc hens/NOUN/2/conj eat/VERB/0/ROOT meat/NOUN/5/dobj in/ADP/5/prep barns/NOUN/7/pobj
"""  # noqa: E501
TIGER = """
The/DET/3/nk old/ADJ/3/nk dog/NOUN/6/sb of/ADP/3/mnr Rome/PROPN/4/nk was/AUX/0/ROOT loud/ADV/6/pd
Dogs=dog/NOUN/5/sb cats/NOUN/1/cj and/CCONJ/2/cd hens/NOUN/3/cj eat/VERB/0/ROOT meat/NOUN/5/oa in/ADP/5/mo barns/NOUN/7/nk
"""  # noqa: E501


@pytest.mark.parametrize("sentences", [UD, SPACY, TIGER])
def test_all_schemes_give_the_same_relations(db, tagged, sentences):
    tagged("c", sentences)

    def collocates(word):
        return set(db.sketch("c", word).select("relation", "word").rows())

    assert collocates("dogs") == {
        ("modifier", "old"),
        ("prep_of", "rome"),
        ("predicate", "loud"),
        ("subject_of", "eat"),
        ("and/or", "cats"),
    }
    assert collocates("eat") == {("subject", "dog"), ("object", "meat"), ("prep_in", "barns")}
    assert collocates("hens") == {("and/or", "cats")}
    assert collocates("barns") == {("after_in", "eat")}


def test_a_german_subject_belongs_to_the_main_verb(db, file):
    sentences = """
    Anna/PROPN/2/sb hat/AUX/0/ROOT Brot/NOUN/4/oa gegessen/VERB/2/oc
    Obst/NOUN/2/sb ist/AUX/0/ROOT gegessen/VERB/4/oc worden/AUX/2/oc
    """
    db.add("c", file(conllu(sentences).replace("\tVE\t", "\tVVPP\t"), "c.conllu"))
    assert set(db.sketch("c", "gegessen").select("relation", "word").rows()) == {
        ("subject", "anna"),
        ("object", "brot"),
        ("passive_subject", "obst"),
    }


@pytest.mark.parametrize("labels", [("Atr", "Sb", "Pred", "Obj"), ("det", "su", "ROOT", "obj1")])
def test_another_scheme_is_refused(db, tagged, labels):
    tagged("c", "the/DET/2/{} dog/NOUN/3/{} eats/VERB/0/{} meat/NOUN/3/{}".format(*labels))
    with pytest.raises(LmsqlError, match=r"labels that sketch cannot read, such as .*(Atr|obj1)"):
        db.sketch("c", "dog")


def test_log_dice_and_another_text(db, tagged):
    pair = "{}/ADJ/2/amod {}/NOUN/0/root\n".format
    tagged("a", pair("old", "dog") * 2 + pair("big", "dog") + pair("old", "cat") * 3)
    tagged("b", pair("big", "dog") + pair("red", "dog"))
    # The dog has 3 modifiers, and "old" 5 links: 14 + log2(4 / 8).
    assert db.sketch("a", "dog").rows() == [("modifier", "old", 2, 13), ("modifier", "big", 1, 13)]
    both = db.sketch("a", "dog", against="b").select("word", "count", "count_against")
    assert both.rows() == [("old", 2, 0), ("big", 1, 1), ("red", 0, 1)]
    assert db.sketch("a", "dog", pos="VERB").is_empty()


def test_the_objects_of_take(pud):
    objects = pud.sketch("pud", "took", top=1).filter(relation="object")
    assert objects.select("word", "count").rows() == [("place", 5)]


def test_what_is_missing_is_named(tea, tagged, caplog):
    with pytest.raises(LmsqlError, match=r'db.annotate\("tea"'):
        tea.sketch("tea", "tea")
    tagged("c", UD)
    assert tea.sketch("c", "barnz", unit="word").is_empty()
    assert "Did you mean 'barns'?" in caplog.text


def test_some_relations_can_be_asked_for(db, tagged, caplog):
    tagged("c", UD)
    found = db.sketch("c", "dogs", relation="Modifier, predicate,objekt")
    assert set(found["word"]) == {"old", "loud"}
    assert "no relation 'objekt' here. It has and/or, modifier" in caplog.text
