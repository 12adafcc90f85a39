import pytest

PEOPLE = """<particDesc><listPerson>
  <person xml:id="ida" sex=" F">
    <persName><forename>Ida</forename><surname>Roe</surname></persName></person>
  <person xml:id="tom"><persName>Tom</persName><sex value="M"/><age>40</age></person>
  <person xml:id="g1" sex="M"><persName>Guard</persName></person>
  <person xml:id="g2" sex="M"><persName>Guard</persName></person>
</listPerson></particDesc>"""
SCENES = """
<div type="act"><head>Act the First</head>
  <div type="scene" n="i"><stage>Enter Ida.</stage>
    <sp who="#ida"><speaker>IDA.</speaker>
      <l>Who rang<stage>turning</stage>the bell</l><l>so late</l></sp>
    <sp who="#tom"><speaker>TOM.</speaker><p>Not I, Ida! Ask them.</p></sp></div></div>
<div type="act"><head>Act the Second</head>
  <div type="scene"><sp who="#g1 #g2"><speaker>BOTH.</speaker><p>We did.</p></sp>
    <sp who="#ida"><speaker>IDA.</speaker><stage>faints</stage></sp>
    <sp><speaker>A VOICE.</speaker><p>Hush.</p></sp></div></div>"""
CAST = "<castList><castItem><role>Ida</role></castItem></castList>"


def tei(body, front="", profile="", source="", beside="", author="<author>Kay</author>"):
    return f"""<TEI xmlns="http://www.tei-c.org/ns/1.0"><teiHeader><fileDesc>
    <titleStmt><title>The Bell</title>{author}</titleStmt>
    <publicationStmt><date>2019</date></publicationStmt><sourceDesc>{source}</sourceDesc></fileDesc>
    <profileDesc>{profile}</profileDesc></teiHeader>{beside}
    <text><front>{front}</front><body>{body}</body></text></TEI>"""


@pytest.fixture
def play(file):
    return file(tei(SCENES, f"{CAST}<p>For my aunt.</p>", PEOPLE), "bell.xml")


def test_labels_directions_and_the_cast_are_not_the_text(read, play, told):
    assert read(play).text_of(1) == (
        "For my aunt.\n\nWho rang the bell\nso late\n\nNot I, Ida! Ask them.\n\nWe did.\n\nHush."
    )
    assert "headings, speakers' labels, stage directions and the cast list" in told.text


def test_each_speech_is_a_document_with_its_speaker_and_place(read, play, told):
    loaded = read(play, turns=True)
    assert loaded.documents.select("id", "speaker", "sex", "age", "act", "scene").rows() == [
        ("bell#1", "Ida Roe", "F", None, 1, "i"),
        ("bell#2", "Tom", "M", "40", 1, "i"),
        ("bell#3", "Guard (g1); Guard (g2)", "M", None, 2, "1"),
        ("bell#4", "A VOICE", None, None, 2, "1"),
    ]
    assert set(loaded.documents.select("title", "author").rows()) == {("The Bell", "Kay")}
    assert loaded.text_of(2) == "Not I, Ida! Ask them."
    assert loaded.sentences["start_char"].to_list() == [1, 1, 13, 1, 1]
    assert "in no one's turn" in told.text


def test_acts_keep_their_headings_as_chapters(read, play):
    headings = read(play, chapters=True).documents["heading"].to_list()
    assert headings == [None, "Act the First", "Act the Second"]


@pytest.mark.parametrize("options", [{}, {"chapters": True}, {"segment": "line"}])
def test_what_is_spoken_is_speech_and_the_rest_narration(db, play, file, options):
    db.add("all", file('He said "go" twice.'), segment=options.get("segment"))
    db.add("all", play, append=True, **options)
    words = db.sql("select word, is_speech from tokens where not is_punctuation")
    assert sorted(words.filter(is_speech=False)["word"]) == [
        *["aunt", "for", "he", "my", "said", "twice"]
    ]
    assert db.ngrams("all@speech", top=0, punctuation="drop")["count"].sum() == 15


def test_a_novel_with_one_scene_keeps_its_headings(read, file):
    body = "<head>One</head><p>They put on a long play.</p><sp><speaker>A</speaker><p>Go</p></sp>"
    assert read(file(tei(body), "a.xml")).texts == ["One", "They put on a long play.", "Go"]


def test_utterances_keep_their_own_words_and_times(read, file):
    body = """<timeline unit="s"><when xml:id="t0"/>
    <when xml:id="t1" interval="62.5" since="#t0"/></timeline>
    <u who="#ida" start="#t0"><s><w c5="ITJ" hw="oh" pos="INTERJ">Oh </w><w c5="XX0">no</w></s></u>
    <u who="PS2" start="#t1"><vocal>laughs</vocal><s><w c5="VVB" pos="VERB">Go</w></s></u>"""
    loaded = read(file(tei(body, profile=PEOPLE), "a.xml"), turns=True)
    assert loaded.documents.select("speaker", "time").rows() == [
        ("Ida Roe", "00:00:00"),
        ("PS2", "00:01:02"),
    ]
    assert loaded.forms == [["Oh", "no"], ["Go"]]


def test_the_bncs_tag_is_its_c5(db, file):
    words = '<s><w c5="NN2" hw="eel" pos="SUBST">Eels</w><c c5="PUN">.</c></s>'
    db.add("bnc", file(f"<bncDoc><teiHeader/><wtext>{words}</wtext></bncDoc>", "a.xml"))
    assert db.sql("select tag from tokens order by position")["tag"].to_list() == ["NN2", "PUN"]


def events(**years):
    listed = "".join(
        f'<event type="{k}" when="{v}"><desc>x</desc></event>' for k, v in years.items()
    )
    return f"<standOff><listEvent>{listed}</listEvent></standOff>"


@pytest.mark.parametrize(
    ("parts", "date"),
    [
        ({"beside": events(print=1700, written=1690)}, "1690"),
        ({"beside": events(premiere=1720, print=1700)}, "1700"),
        (
            {"source": '<date>2005</date><bibl><date type="print" when="1781"/></bibl>'},
            "1781",
        ),
        (
            {"profile": '<settingDesc><setting><date when="2017-03-01"/></setting></settingDesc>'},
            "2017-03-01",
        ),
        ({}, "2019"),
    ],
)
def test_the_date_is_the_works_or_a_notice_says_so(read, file, told, parts, date):
    assert read(file(tei("<p>Go</p>", **parts), "a.xml")).documents["date"][0] == date
    assert ("that of the file" in told.text) == (not parts)


def test_the_headers_own_fields_are_metadata(read, file):
    profile = """<textClass><keywords><term>sea</term><term>war</term>
    <term type="genreTitle">Comedy</term></keywords></textClass>
    <textDesc><timeSlot xmlns="urn:e" key="T2"/></textDesc>"""
    markup = tei("<p>Go</p>", profile=profile, author='<author sex="F">Kay</author>')
    row = read(file(markup, "a.xml")).documents.select(
        "author_sex", "keywords", "genre", "time_slot"
    )
    assert row.rows() == [("F", "sea; war", "Comedy", "T2")]


@pytest.mark.slow
def test_the_dream_has_only_what_is_spoken(read, data):
    loaded = read(data / "tei/dream.xml", turns=True)
    assert loaded.words.count("lysander") == 37
    assert loaded.words == read(data / "tei/dream.xml").words
    assert loaded.documents.filter(speaker="Lysander").height == 50
    assert set(loaded.documents["date"]) == {"1595"}
