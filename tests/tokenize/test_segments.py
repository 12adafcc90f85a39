import polars as pl
import pytest

from lmsql.tokenize.sentences import split_sentences
from lmsql.tokenize.tokenizer import Words


@pytest.mark.parametrize(
    "sentences",
    [
        ["M. Morrel met Dr. Frank.", "He left."],
        ["“I am here.", "You are there,” she said.", "He nodded."],
        ['"I am here."', '"Are you?"', "'Yes.'", "He left."],
        ["“Who?” said he."],
        ["Ms. Lee (why?) met Lieut. Day."],
        ["“Stop!”, he cried.", "Alas! it was late."],
        ["J. R. Hartley paid 3.5 pounds.", "I don't.", "It is the count’s.", "Go."],
        ["_Never._", "(He left.)", "So did I."],
        ["Wait... and see.", "Read https://a.org/x?Q=1.", "Then stop."],
        ["« Viens ici. »", "Il vint."],
        ["„Komm her.“", "Er kam."],
        ["all lower case.", "is it?", "yes"],
        ["It froze.[4]", "It thawed.[5]"],
        ["It froze.[4][a]", "“It did.”[5, 6]", "So it did.[citation needed]", "Go.(2)"],
        ["It froze.²", "Lee et al.[3] found it.†", "It froze.4", "It did. [5]"],
        ["Love #snow, says @ann_k.", "The snow stopped."],
        ["It froze.", "[4] It thawed."],
    ],
)
@pytest.mark.parametrize("space", [" ", "\r\n", "\xa0 \f"])
def test_sentences_end_where_a_reader_ends_them(load, sentences, space):
    assert load(space.join(sentences), encoding="utf-8").texts == sentences


@pytest.mark.parametrize(
    ("language", "sentences"),
    [
        ("de", ["Er wohnt in Haus 12.", "Dort ist es ruhig.", "Am 3. Mai zog er ein."]),
        ("de", ["Es steht auf Seite 12.", "Peter las es zum 100. Geburtstag.", "Er ist 12."]),
        ("de", ["Goethes 80. Geburtstag war am 3.", "Der 1. FC Köln wurde 2. Sieger."]),
        ("de", ["1. Die Tür ist rot.", "Berlin, Freitag 3. Mai."]),
        ("de", ["Dort ist Eis.[4]", "Es taut."]),
        ("fi", ["Asun talossa 12.", "Siellä on hiljaista.", "Hän tuli 3. toukokuuta."]),
        ("tr", ["Ev numarası 12.", "Orası sakin.", "Sonra 2. Dünya Savaşı başladı."]),
        ("hy", ["Ի՜նչ լավ է։", "Այո։"]),
        ("ja", ["３．１４です。[1]", "はい。[2]"]),
    ],
)
def test_a_stop_that_belongs_to_a_number_or_a_word_ends_nothing(load, language, sentences):
    assert load(" ".join(sentences), language=language, encoding="utf-8").texts == sentences


def test_the_first_rules_end_sentences_as_they_did():
    text = pl.Series(["Er wohnt in Haus 12. Dort ist Eis.[4] Es taut."])
    assert split_sentences(text, Words(language="de", rules=1)) == [
        ["Er wohnt in Haus 12. Dort ist Eis.[4] Es taut."]
    ]


def test_chinese_sentences_need_no_space(load):
    assert load("我爱北京。我爱你。").texts == ["我爱北京。", "我爱你。"]
    assert load("他说：“走吧。”“好。”").texts == ["他说：“走吧。”", "“好。”"]


@pytest.mark.parametrize("newline", ["\n", "\r\n", "\r"])
@pytest.mark.parametrize(
    ("segment", "expected"),
    [
        ("sentence", [(1, "the old man ."), (1, "He sat"), (2, "Then")]),
        ("line", [(1, "the old"), (1, "man . He sat"), (2, "Then")]),
        ("paragraph", [(1, "the old man . He sat"), (2, "Then")]),
    ],
)
def test_a_line_break_is_a_space_in_prose_and_a_blank_line_ends_a_paragraph(
    load, newline, segment, expected
):
    loaded = load(
        newline.join(["", "", "the old", "man. He sat", " \t", "", "Then"]), segment=segment
    )
    rows = loaded.sentences.select("paragraph", "forms").rows()
    assert [(paragraph, " ".join(forms)) for paragraph, forms in rows] == expected


def test_tokenized_lines_keep_their_tokens_with_or_without_a_last_line_end(load):
    loaded = load("a <s> b <BOS> \r\n c\t d", tokenizer="whitespace")
    assert loaded.forms == [["a", "<s>", "b", "<BOS>"], ["c", "d"]]
