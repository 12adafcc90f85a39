import pytest

from lmsql.core.errors import LmsqlError

# "The old dog of Rome was loud. Dogs, cats and hens eat meat in barns.", in both schemes.
UD = """
The/DET/3/det old/ADJ/3/amod dog/NOUN/7/nsubj of/ADP/5/case Rome/PROPN/3/nmod was/AUX/7/cop loud/ADJ/0/root
Dogs=dog/NOUN/5/nsubj cats/NOUN/1/conj and/CCONJ/4/cc hens/NOUN/1/conj eat/VERB/0/root meat/NOUN/5/obj in/ADP/8/case barns/NOUN/5/obl
"""  # noqa: E501
SPACY = """
The/DET/3/det old/ADJ/3/amod dog/NOUN/6/nsubj of/ADP/3/prep Rome/PROPN/4/pobj was/AUX/0/ROOT loud/ADJ/6/acomp
Dogs=dog/NOUN/5/nsubj cats/NOUN/1/conj and/CCONJ/2/cc hens/NOUN/2/conj eat/VERB/0/ROOT meat/NOUN/5/dobj in/ADP/5/prep barns/NOUN/7/pobj
"""  # noqa: E501


@pytest.mark.parametrize("sentences", [UD, SPACY])
def test_both_schemes_give_the_same_relations(db, tagged, sentences):
    tagged("c", sentences)

    def companions(word):
        return set(db.sketch("c", word).select("relation", "word").rows())

    assert companions("dogs") == {
        ("modifier", "old"),
        ("prep_of", "rome"),
        ("predicate", "loud"),
        ("subject_of", "eat"),
        ("and/or", "cats"),
    }
    assert companions("eat") == {("subject", "dog"), ("object", "meat"), ("prep_in", "barns")}
    assert companions("hens") == {("and/or", "cats")}
    assert companions("barns") == {("after_in", "eat")}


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
    with pytest.raises(LmsqlError, match="lmsql annotate tea"):
        tea.sketch("tea", "tea")
    tagged("c", UD)
    assert tea.sketch("c", "barnz", unit="word").is_empty()
    assert "Did you mean 'barns'?" in caplog.text


def test_some_relations_can_be_asked_for(db, tagged, caplog):
    tagged("c", UD)
    found = db.sketch("c", "dogs", relation="Modifier, predicate,objekt")
    assert set(found["word"]) == {"old", "loud"}
    assert "no relation 'objekt' here. It has and/or, modifier" in caplog.text
