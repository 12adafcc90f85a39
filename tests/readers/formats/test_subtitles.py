import pytest

from lmsql.core.errors import LmsqlError

SRT = """1
00:00:01,000 --> 00:00:03,000
<i>Come in.</i>

2
00:00:03,500 --> 00:00:04,000 X1:10 X2:20
{\\an8}<font color="red">We waited</font>
since

3
00:00:04,100 --> 00:00:05,000
1999

4
00:00:15,000 --> 00:00:16,000
Is 2 < 3?
"""
VTT = """WEBVTT - A film
Kind: captions

STYLE
::cue { color: red }

first cue
00:01.000 --> 00:03.000 align:start
<v Ann>Salt &amp; <c.loud>ice</c>.

NOTE not spoken
nor this

second cue
00:03.000 --> 00:04.000

00:04.000 --> 00:05.000
1999

00:05.000 --> 00:06.000
NOTE this.
"""


@pytest.mark.parametrize("blank", ["\n\n", "\n", "\n \n\n"])
@pytest.mark.parametrize("line_end", ["\n", "\r\n", "\r"])
def test_srt_gives_a_line_for_each_cue_and_a_paragraph_after_a_pause(read, file, blank, line_end):
    loaded = read(file(SRT.replace("\n\n", blank).replace("\n", line_end), "a.srt"))
    assert loaded.text_of(1) == "Come in.\nWe waited since\n1999\n\nIs 2 < 3?"
    assert loaded.texts[1] == "We waited since\n1999"


def test_vtt_leaves_out_its_header_comments_and_names(read, file):
    assert read(file(VTT, "a.vtt")).text_of(1) == "Salt & ice.\n1999\nNOTE this."


def test_rolling_captions_say_each_line_once(read, file, told):
    cues = [" \nwe<00:00:01.500><c> go</c>", "we go\n ", "we go\nhome<00:00:03.000><c> now</c>"]
    text = "WEBVTT\n" + "".join(f"\n00:0{n}.000 --> 00:0{n}.900\n{c}\n" for n, c in enumerate(cues))
    assert read(file(text, "a.vtt")).words == ["we", "go", "home", "now"]
    assert "repeated lines" in told.text


@pytest.mark.parametrize(
    ("text", "message"), [("Plain", "no line has times"), (SRT + "\n00:xx --> 1", "line 18 has")]
)
def test_what_is_not_subtitles_is_named(read, file, text, message):
    with pytest.raises(LmsqlError, match=message):
        read(file(text, "a.srt"))


def cues(*texts):
    timed = (
        f"{n + 1}\n00:01:0{n},000 --> 00:01:0{n},900\n{each}\n" for n, each in enumerate(texts)
    )
    return "\n".join(timed)


@pytest.mark.parametrize(
    "label", ["{}: ", "<v {}>", "<v.loud {}>", "[{}]: ", ">> {}: ", "<i>{}:</i>\n"]
)
def test_a_speakers_cues_are_one_turn_without_its_label(read, file, label):
    said = [("Ann Kay", "So Bo"), ("Ann Kay", "left?"), ("bo.ek", "Yes"), ("Ann Kay", "Oh.")]
    path = file(cues(*(label.format(who) + words for who, words in said)), "a.srt")
    assert read(path).texts == ["So Bo\nleft?", "Yes", "Oh."]
    assert read(path, turns=True).documents.select("speaker", "time").rows() == [
        ("Ann Kay", "00:01:00"),
        ("bo.ek", "00:01:02"),
        ("Ann Kay", "00:01:03"),
    ]


def test_a_film_marks_its_speakers_now_and_then(read, file):
    said = [
        "[door\nslams]",
        "Ann: my one love.",
        "BO: (SIGHS) Look: ice",
        "and snow.",
        "- Go\n- No",
    ]
    loaded = read(file(cues(*said), "a.srt"), turns=True)
    assert loaded.texts == ["Ann: my one love.", "Look: ice\nand snow.", "Go", "No"]
    assert loaded.documents["speaker"].to_list() == [None, "BO", None, None]


@pytest.mark.parametrize(
    ("shown", "words"),
    [
        (["a", "a", "a\nb", "b", "b\nc"], "a b c"),
        (["a", "a\nb", "a\nb\nc", "b\nc\nd"], "a b c d"),
        (["a", "a\nb", "b", "b\nb", "b", "b\nc"], "a b b c"),
        (["no", "no", "no", "go\nnow"], "no no no go now"),
        (["no", "no\ngo", "a\nb", "c\nd", "d"], "no no go a b c d d"),
    ],
)
def test_lines_are_dropped_only_if_the_captions_roll(read, file, shown, words):
    assert read(file(cues(*shown), "a.srt")).words == words.split()
