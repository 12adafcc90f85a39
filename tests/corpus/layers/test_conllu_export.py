"""What a treebank states comes back in its export."""

import pytest

# Columns are parted by spaces here.
TREEBANK = """# newdoc id = a
# newpar
# sent_id = fr-7
# text_en = He speaks of Paris's bread.
# text = Parle du pain de Paris, donne-le.
1 Parle parler VERB _ _ 0 root _ _
2-3 du _ _ _ _ _ _ _ _
2 de de ADP _ _ 4 case _ _
3 le le DET _ _ 4 det _ _
4 pain _ NOUN _ _ 1 obl _ _
5 de de ADP _ _ 6 case _ _
6 Paris Paris PROPN _ _ 4 nmod _ NER=B-LOC|SpaceAfter=No
7 , , PUNCT _ _ 8 punct _ _
8-9 donne-le _ _ _ _ _ _ _ SpaceAfter=No
8 donne donner VERB _ _ 1 conj _ _
9 -le le PRON _ _ 8 obj _ _
10 . . PUNCT _ _ 1 punct _ _

"""
TREEBANK = "\n".join(e if e[:1] == "#" else e.replace(" ", "\t") for e in TREEBANK.split("\n"))


@pytest.fixture
def exported(db, tmp_path):
    def export(name):
        db.export(name, tmp_path / "out.conllu")
        return (tmp_path / "out.conllu").read_text("utf-8")

    return export


def test_ranges_lemmas_and_ids_come_back(db, file, exported):
    db.add("c", file(TREEBANK, "a.conllu"))
    assert exported("c") == TREEBANK


def test_ids_stay_distinct_through_appends(db, file, exported):
    db.add("c", file("Un mot."), language="fr")
    for _ in range(11):
        db.add("c", file(TREEBANK, "a.conllu"), append=True)
    lines = exported("c").splitlines()
    ids = [line.split()[-1] for line in lines if line.startswith("# sent_id")]
    assert ids == ["1", "fr-7", *(f"fr-7-{n}" for n in range(3, 13))]
    assert sum(line.startswith("2-3\tdu\t") for line in lines) == 11


def test_a_range_that_is_not_stored_is_found_in_the_text(db, file, exported):
    words = ["de", "el", "can", "not", "à", "le", "de", "les", "."]
    lines = [f"{n}\t{word}\t_\tX\t_\t_\t_\t_\t_\t_\n" for n, word in enumerate(words, 1)]
    db.add("c", file("".join(["# text = del cannot au des.\n", *lines]), "a.conllu"))
    written = exported("c")
    ranges = [e.split("\t")[:2] for e in written.splitlines() if e[1:2] == "-"]
    assert ranges == [["1-2", "del"], ["5-6", "au"], ["7-8", "des"]]
    assert "# text = del cannot au des.\n" in written


def test_the_tokens_spell_the_text_even_if_the_file_did_not(db, file, exported):
    db.add("c", file("# text = Other\n1\tone\t_\tX\t_\t_\t_\t_\t_\t_\n", "a.conllu"))
    assert "# text = one\n1\tone\t" in exported("c")


def test_a_sentence_has_one_root(tagged, exported):
    tagged("c", "go/VERB/0/root stop/VERB/0/root")
    words = [line.split("\t")[6:8] for line in exported("c").splitlines() if "\t" in line]
    assert words == [["0", "root"], ["1", "parataxis"]]
