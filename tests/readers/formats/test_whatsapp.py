from datetime import date

import pytest

from lmsql.core.errors import LmsqlError

HEADS = [
    "14/03/2023, 21:05 - ",
    "3/14/23, 9:05\u202fPM - ",
    "14.03.23, 21:05 - ",
    "14.03.23, 9:05 abends - ",
    "14/3/2023 9:05 p.\xa0m. - ",
    "14-03-2023 21:05 - ",
    "14.3.2023 klo 21.05 - ",
    "2023-03-14 21:05 - ",
    "2023/3/14 下午9:05 - ",
    "2023. 3. 14. 오후 9:05 - ",
    "14/03/2023 à 21:05 - ",
    "١٤\u200f/٣\u200f/٢٠٢٣، ٩:٠٥ م - ",
    "[14/03/2023, 21:05:00] ",
    "[3/14/23, 9:05:00 PM] ",
    "[14.03.23, 21:05:00] ",
    "[21:05, 14/03/2023] ",
]


def messages(loaded):
    return [(who, loaded.text_of(n)) for n, who in enumerate(loaded.documents["speaker"], 1)]


@pytest.mark.parametrize("head", HEADS)
def test_each_locale_gives_the_same_messages(load, head):
    loaded = load(
        f"{head}Ann Kay: bring rope\r\n\r\nand tea: green\r\n{head}+44 77 0090: at 9:30\r\n"
    )
    assert messages(loaded) == [
        ("Ann Kay", "bring rope\n\nand tea: green"),
        ("+44 77 0090", "at 9:30"),
    ]
    assert set(loaded.documents.select("date", "time").rows()) == {(date(2023, 3, 14), "21:05:00")}


ANDROID = """Messages and calls are end-to-end encrypted. No one outside of this chat can read them.
Ann changed the subject from "A" to "Trip: Rome"
Ann: <Médias omis>
Ann: IMG-20230314-WA0001.jpg (file attached)\\nour boat
Bo: This message was deleted
Bo: <3 you <This message was edited>"""
IOS = """Trip: \u200eMessages and calls are end-to-end encrypted.
Ann: \u200eBild weggelassen
Ann: our boat \u200eimage omitted
Bo: \u200e<attached: 01-PHOTO.jpg>
~\u202fBo: <3 you \u200e<This message was edited>"""


@pytest.mark.parametrize(
    ("head", "lines"), [(HEADS[0], ANDROID), ("\u200e[3/14/23, 9:05:00] ", IOS)]
)
def test_what_the_app_wrote_is_left_out(load, told, head, lines):
    text = "".join(f"{head}{line}\n" for line in lines.split("\n")).replace("\\n", "\n")
    assert messages(load(text)) == [("Ann", "our boat"), ("Bo", "<3 you")]
    assert "the app's own lines" in told.text


@pytest.mark.parametrize(
    ("dates", "first", "is_guess"),
    [
        (["02/03/2023", "02/13/2023"], date(2023, 2, 3), False),
        (["02/03/2023", "13/03/2023"], date(2023, 3, 2), False),
        (["02/03/2023", "03/01/2023"], date(2023, 2, 3), False),
        (["02.03.23", "02.03.23"], date(2023, 3, 2), False),
        (["02/03/2023", "02/03/2023"], date(2023, 3, 2), True),
        (["2/3/23", "2/3/23"], date(2023, 2, 3), True),
    ],
)
def test_the_whole_chat_tells_the_day_from_the_month(load, told, dates, first, is_guess):
    loaded = load("".join(f"{each}, 12:05 AM - Ann: hi\n" for each in dates))
    assert loaded.documents.select("date", "time").row(0) == (first, "00:05:00")
    assert ("guessed their order" in told.text) == is_guess


def test_messages_are_speech(db, file):
    db.add("chat", file(f"{HEADS[0]}Ann: bring rope\n{HEADS[0]}Bo: no\n"), file("Rain.", "b.txt"))
    assert sorted(db.ngrams("chat@speech")["ngram"]) == ["bring", "no", "rope"]


@pytest.mark.parametrize(
    "text",
    [
        "2023-03-14 09:01:02 - INFO: started\n2023-03-14 09:01:03 - ERROR: stopped",
        "[2023-03-14 09:01:02] worker: started\n[2023-03-14 09:01:03] worker: stopped",
        "14/03/2023, 09:01 - Woke early.\n14/03/2023, 21:00 - Note: slept.",
        "She read:\n14/03/2023, 09:01 - Ann: come\n14/03/2023, 09:02 - Bo: no\nand wept.",
    ],
)
def test_a_log_a_diary_or_a_story_is_not_read_as_a_chat(load, text):
    assert load(text).text_of(1) == text


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("Hello\n", "Line 1 of .* lacks the date"),
        ("31/02/2023, 09:01 - A: x\n", "Line 1 of .* has a date"),
    ],
)
def test_a_broken_message_is_named(load, text, message):
    with pytest.raises(LmsqlError, match=message):
        load(f"{text}{HEADS[0]}Ann: hi", input_format="whatsapp")
