import pytest

from lmsql.core.errors import LmsqlError

STORY = """
poor/ADJ/_/_/B-PER Felix/PROPN/_/_/I-PER met/VERB Will/PROPN/_/_/B-PER in/ADP New/PROPN/_/_/B-GPE York/PROPN/_/_/I-GPE
# newpar
Will/AUX you/PRON see/VERB Felix/PROPN/_/_/B-ORG and/CCONJ FELIX/PROPN/_/_/B-PERSON and/CCONJ Will/NOUN
# newdoc
Felix's/NOUN friend/NOUN will/AUX will/AUX will/AUX will/AUX go/VERB to/ADP York/PROPN/_/_/B-LOC on/ADP Monday/PROPN/_/_/B-DATE
"""  # noqa: E501


@pytest.fixture
def story(db, tagged):
    tagged("c", STORY)
    return db


def test_each_name_is_listed_once_with_every_use(story):
    assert story.entities("c").rows() == [
        ("Felix", "person", 4, 2),
        ("Will", "person", 2, 1),
        ("New York", "place", 1, 1),
        ("York", "place", 1, 1),
    ]
    assert story.entities("c", type="place")["name"].to_list() == ["New York", "York"]


@pytest.mark.parametrize(
    "listed",
    [
        "name,alias\nFelix,friend\nFelix,Nobody\n",
        "Aliases of the book\n\nAlias;Name\nfriend;Felix\n\nNobody;Felix\n",
        "friend\tFelix\nNobody\tFelix\n",
        'name,aliases\nFelix,"friend, Nobody"\n',
        "Felix,friend,Nobody\n",
    ],
)
def test_aliases_count_as_their_name(story, file, caplog, listed):
    found = story.entities("c", aliases=file(listed, "aliases.csv"))
    assert found.row(0) == ("Felix", "person", 5, 2)
    assert "never has 1 alias: 'Nobody'" in caplog.text


@pytest.mark.parametrize(
    ("listed", "cause"),
    [
        ("name,type\nFelix,cat\n", "'cat' on .* is unknown"),
        ("name,type\nA,person\nA,place\n", "is both"),
        ("Felix,friend\n", "Cannot tell which"),
        ("name,alias\nA,b\nC,B\n", "stands for both"),
    ],
)
def test_a_doubtful_list_of_aliases_is_refused(story, file, listed, cause):
    with pytest.raises(LmsqlError, match=cause):
        story.entities("c", aliases=file(listed, "aliases.csv"))


def test_a_german_noun_is_no_name(db, tagged):
    tagged("c", "die/DET Tante/NOUN/_/_/B-PER sah/VERB Emil/NOUN/_/_/B-PER", language="de")
    assert db.entities("c")["name"].to_list() == ["Emil"]


def test_a_name_with_a_title_or_that_speaks_is_a_person(db, tagged):
    def org(sentence):
        return " ".join(f"{e}/PROPN/_/_/B-ORG" if e.istitle() else e for e in sentence.split())

    sentences = ["no , said Orme", "then Orme laughed", "ask mr. Vane", "to madame de Vane"]
    sentences += ["so Acme said no", "so Acme said yes", "he said Acme won", "she said Acme lost"]
    tagged("c", "\n".join(map(org, sentences)))
    assert db.entities("c", type="person")["name"].to_list() == ["Orme", "Vane"]
    assert db.entities("c", type="organization")["name"].to_list() == ["Acme"]


@pytest.mark.parametrize(
    "listed",
    [
        "name,alias,type\nYork,,person\nFelix,Nobody,Place\n",
        "Name;Type\nYork;PER\nFelix;place\n",
        "type,name,alias\nperson,York,\nplace,Felix,\n",
    ],
)
def test_a_type_among_the_aliases_wins(story, file, listed):
    found = story.entities("c", type="person", aliases=file(listed, "aliases.csv"))
    assert found["name"].to_list() == ["Will", "York"]


def test_a_network_counts_shared_paragraphs(story, monkeypatch):
    assert story.entities("c", network=True, top=2).rows() == [
        ("Felix", "Will", 2),
        ("Felix", "New York", 1),
    ]
    monkeypatch.setattr("lmsql.analysis.entities.MOST_IN_A_PARAGRAPH", 2)
    with pytest.raises(LmsqlError, match="has 3 names"):
        story.entities("c", network=True)


def test_a_crowded_paragraph_is_in_the_network(db, tagged):
    tagged("c", " and/CCONJ ".join(f"Guest{k}/PROPN/_/_/B-PER" for k in range(250)))
    assert db.entities("c", network=True, top=0).height == 250 * 249 // 2


def test_a_long_name_is_listed(db, tagged):
    name = "Royal Society for the Prevention of Cruelty to Animals"
    first, *rest = name.split()
    tagged("c", " ".join([f"{first}/PROPN/_/_/B-ORG", *(f"{w}/PROPN/_/_/I-ORG" for w in rest)]))
    assert db.entities("c")["name"].to_list() == [name]


@pytest.mark.slow
def test_a_network_is_drawn_with_its_names_as_text(story, cli, file, tmp_path):
    aliases, page = file("name,alias\n<b>F&x,Felix\n", "aliases.csv"), tmp_path / "names.html"
    assert cli("entities", "c", "--network", "--aliases", aliases, "--output", page).code == 0
    assert ">&lt;b&gt;F&amp;x</text>" in page.read_text()
    assert "<b>" not in page.read_text()


def test_a_saved_table_can_hold_the_aliases(story):
    rows = "('Felix', 'friend', null), ('York', null, 'person')"
    story.sql(f"from (values {rows}) as listed (name, alias, type)", save="cast_list")
    found = story.entities("c", type="person", aliases="cast_list")
    assert found["name", "count"].rows() == [("Felix", 5), ("Will", 2), ("York", 1)]
