import zipfile

import pytest

from lmsql.core.errors import LmsqlError

SAID = ["Where did you live", "By the weir.", "And then?", "We moved."]
STYLES = {
    "colon": ("{name}: {said}\n", False),
    "tab": ("{name}\t{said}\n", False),
    "below": ("{name}:\n{said}\n\n", False),
    "numbered": ("{n} {name}:\t{said}\n", False),
    "alone": ("{name}\n{said}\n\n", False),
    "time first": ("[00:01:0{n}] {name}: {said}\n", True),
    "bare time first": ("00:01:0{n} {name}: {said}\n", True),
    "time in label": ("{name} (01:0{n}):\n{said}\n\n", True),
    "time after label": ("{name}: [01:0{n}] {said}\n\n", True),
    "otter": ("{name}  1:0{n}\n{said}\n\n", True),
    "zoom": ("[{name}] 00:01:0{n}\n{said}\n\n", True),
    "teams": ("0:1:{n}.0 --> 0:1:9.20\n{name}\n{said}\n", True),
    "f4": ("{name}: {said} #00:01:0{n}-3#\n\n", False),
}


def typed(style="{name}: {said}\n", names=("Dr. Lee", "P2")):
    return "".join(style.format(name=names[n % 2], said=s, n=n) for n, s in enumerate(SAID))


def turns(loaded):
    speakers = loaded.documents["speaker"]
    return [(speaker, loaded.text_of(n)) for n, speaker in enumerate(speakers, 1)]


@pytest.mark.parametrize("style", STYLES)
@pytest.mark.parametrize("line_end", ["\n", "\r\n", "\r"])
def test_each_style_of_label_gives_the_same_turns(load, style, line_end):
    text, has_times = typed(STYLES[style][0]).replace("\n", line_end), STYLES[style][1]
    loaded = load(text, input_format="transcript", turns=True)
    assert turns(loaded) == list(zip(["Dr. Lee", "P2"] * 2, SAID, strict=True))
    if has_times:
        assert loaded.documents["time"].to_list() == [f"00:01:0{n}" for n in range(4)]


@pytest.mark.parametrize("names", [("Q", "A"), ("Mr. LEE", "THE WITNESS")])
def test_capitals_and_a_stop_are_a_label(load, names):
    loaded = load(typed("{name}. {said}\n", names), input_format="transcript", turns=True)
    assert turns(loaded) == list(zip(names * 2, SAID, strict=True))


INTERVIEW = """Oral history 3
Interviewer: Ann Kay
Date: 3 May 2021
Interviewee: Bo Ek

Ann: Who came? [phone rings]
Bo: My brother (laughs), who came home that winter and told
Mother: never again (or so I recall).
Note: he was nine.

And he left.
ANN (softly): Oh.
Cy: Tea?
"""


def test_a_header_an_aside_and_a_wrapped_line_name_no_speaker(load, told):
    assert turns(load(INTERVIEW, input_format="transcript", turns=True)) == [
        ("Ann", "Who came?"),
        (
            "Bo",
            "My brother, who came home that winter and told\nMother: never again (or so I recall)."
            "\nNote: he was nine.\n\nAnd he left.",
        ),
        ("Ann", "Oh."),
        ("Cy", "Tea?"),
    ]
    assert "book.txt: Ann, Bo, Cy." in told.text


@pytest.mark.parametrize("names", [("Interviewer", "Subject"), ("speaker 1", "speaker 2")])
def test_a_label_that_returns_need_not_look_like_a_name(load, names):
    assert turns(load(typed(names=names), turns=True)) == list(zip(names * 2, SAID, strict=True))


def test_without_turns_it_is_one_document_of_speech(db, file):
    db.add("talk", file("A talk\n\n" + typed()), input_format="transcript")
    assert db.sql("select count(*) from documents").item() == 1
    assert sorted(db.ngrams("talk@narration")["ngram"]) == ["a", "talk"]


def test_labels_earn_a_warning_and_turns_reads_them(load, told):
    assert "p2" in load(typed()).words
    assert 'input_format="transcript"' in told.text
    told.clear()
    load(typed(), input_format="text")
    assert not told.text
    assert load(typed(), turns=True).documents.height == 4


def test_a_word_file_is_a_transcript_too(read, tmp_path, told):
    body = typed("<p><r><t>{name}:</t></r><r><tab/><t>{said}</t></r></p>")
    with zipfile.ZipFile(path := tmp_path / "a.docx", "w") as archive:
        archive.writestr("_rels/.rels", "<a><a Type='officeDocument' Target='d.xml'/></a>")
        archive.writestr("d.xml", f"<document xmlns='w'><body>{body}</body></document>")
    assert turns(read(path, input_format="transcript", turns=True))[1] == ("P2", "By the weir.")
    read(path)
    assert 'input_format="transcript"' in told.text


@pytest.mark.parametrize(
    "prose",
    [
        "Note: the mill was shut.\n\nShe went on.\n\nNote: it rained.\nWarning: ice.\nNote: cold.",
        "Title: Ice\nAuthor: Kay\n\nHe said: go.\nShe said: no.\nHe said: go.\nShe said: never.",
        "Ingredients: oil and/or butter\nMethod: fry\nIngredients: eggs\nMethod: boil",
        "[Illustration: A boat]\n[Picture: A]\nWe go.\n[Picture: B]\n[Plate: C]\n[Plate: D]",
        "ROME: THE HILL\nROME: THE WALL\nSONG: MAY\nSONG: JUNE",
        "Monday: rain.\nTuesday: sun.\nWednesday: wind.",
    ],
)
def test_prose_is_never_taken_for_a_transcript(load, told, prose):
    assert load(prose).text_of(1) == prose
    assert not told.text
    assert load(prose, turns=True).text_of(1) == prose
    assert "Found no turns" in told.text


def test_turns_says_that_it_leaves_rows_whole(read, file, told):
    assert read(file(f'text\n"{typed()}"\n', "a.csv"), turns=True).documents.height == 1
    assert "does not divide" in told.text


def test_a_text_without_labels_is_refused(load):
    with pytest.raises(LmsqlError, match="no line opens with a speaker's label"):
        load("We went home.", input_format="transcript")


PLAY = """THE WEIR

ACT I

SCENE I. A mill.

Enter ADA and MRS. LEE.

ADA.
Who is there? [_Aside._] I wonder (and well I may).

MRS. LEE (coldly, though the others
would not be). A friend. (She sits.)

    A knock. The door opens, and there stands
    CAPT. G. He bows.

CAPT. G. Good day.

I said good day. [Exit.

ACT THE SECOND, SCENE 2

The same, at night.

ADA [waking]. He is gone.

Exeunt.

MRS. LEE. So he is.

ADA. Yes.       Exit with a lamp.
"""


@pytest.mark.parametrize("line_end", ["\n", "\r\n"])
def test_a_printed_play_has_turns_acts_and_scenes_but_no_directions(load, told, line_end):
    loaded = load(PLAY.replace("\n", line_end), turns=True)
    assert turns(loaded) == [
        ("ADA", "Who is there? I wonder (and well I may)."),
        ("MRS. LEE", "A friend."),
        ("CAPT. G", "Good day.\n\nI said good day."),
        ("ADA", "He is gone."),
        ("MRS. LEE", "So he is."),
        ("ADA", "Yes."),
    ]
    assert loaded.documents.select("act", "scene").rows() == [(1, 1)] * 3 + [(2, 2)] * 3
    assert "stage directions" in told.text


def test_a_play_read_as_prose_earns_a_warning_and_numbered_stanzas_none(load, told):
    load("".join(f"{n}.\n\nThe sea is wide.\n\n" for n in ["II", "III", "IV"] * 20))
    assert not told.text
    assert "ada" in load("ADA. Yes.\n\nBEN. No.\n\n" * 20).words
    assert "turns=True" in told.text


CHAT = """@UTF8
@Begin
@Participants:\tCHI Ivy Target_Child ,
\tFAT Father
@ID:\teng|Own|CHI|2;03.00|female|||Target_Child|||
@Date:\t05-OCT-1992
*CHI:\t<I want> [/] I want &-um (th)at ba:ll@c [: balloon] [* p] . \x1561000_62000\x15
%mor:\tpro|I v|want
\tdet|that n|ball .
*CHI:\txxx &=cries .
@Comment:\tshe points
*FAT:\t+< the ice+cream (.) 0is
\tgone +...
*FAT:\tis it +/?
@End
"""


@pytest.mark.parametrize(
    ("name", "options"), [("a.cha", {}), ("a.txt", {}), ("a", {"input_format": "chat"})]
)
def test_childes_gives_what_was_said_without_its_codes(read, file, name, options):
    loaded = read(file(CHAT.replace("\n", "\r\n"), name), turns=True, **options)
    assert turns(loaded) == [
        ("CHI", "I want I want that ball."),
        ("FAT", "the ice_cream gone..."),
        ("FAT", "is it?"),
    ]
    assert loaded.documents.select("role", "sex", "age", "date", "time").rows()[:2] == [
        ("Target_Child", "female", "2;03.00", "1992-10-05", "00:01:01"),
        ("Father", None, None, "1992-10-05", None),
    ]


def test_a_line_that_is_no_tier_is_named(read, file):
    with pytest.raises(LmsqlError, match="line 2 opens with none"):
        read(file("@Begin\nCHI: more", "a.cha"))
