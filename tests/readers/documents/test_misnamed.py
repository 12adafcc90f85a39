import io
import sys

import pytest


@pytest.mark.parametrize(
    ("text", "format_"),
    [
        ('[\n  {\n    "text": "Snow"}]', "json"),
        ('{\n  "text": ["Snow"]\n}', "json"),
        ("Snow <b>a</b> <i>b</i> <a href=x>c</a>", "html"),
        ("<l>Snow falls</l><l>Snow &amp; ice</l>", "xml"),
        ("# text = Snow\n1\tSnow" + "\t_" * 8 + "\n", "conllu"),
        ("<s>\nSnow\tNN\nfalls\tVBZ\n</s>\n", "vrt"),
    ],
    ids=lambda each: each[:20],
)
def test_markup_read_as_plain_text_gets_a_warning(load, told, text, format_):
    load(text)
    [warning] = told.records
    assert warning.levelname == "WARNING"
    assert f'Give input_format="{format_}".' in warning.message
    load(text, input_format="text")
    assert len(told.records) == 1


@pytest.mark.parametrize(
    "text",
    [
        '{"text": "Snow"}\n{"text": "Snow"}\n',
        '{"text": "' + "Snow " * 2000 + '"}\n',
        "<!DOCTYPE html><title>Ice</title><p>Snow",
        '<?xml version="1.0"?><a>Snow</a>',
        "1\r\n00:00:01,000 --> 00:00:03,000\r\nSnow",
        "WEBVTT\n\n00:01.000 --> 00:03.000\nSnow",
        r"{\rtf1 Snow}",
    ],
    ids=lambda each: each[:20],
)
def test_a_file_that_declares_its_format_is_read_by_it(load, told, text):
    assert set(" ".join(load(text).texts).split()) == {"Snow"}
    assert "Went by the content" in told.text
    assert set(" ".join(load(text, input_format="text").texts).split()) != {"Snow"}


def test_text_for_an_older_model_is_read_by_its_content_too(load, first_rules):
    with first_rules():
        assert load("<!DOCTYPE html><p>Snow").texts == ["Snow"]


def test_markup_on_standard_input_gets_a_warning(read, told, monkeypatch):
    monkeypatch.setattr(sys, "stdin", io.TextIOWrapper(io.BytesIO(b'{"text": "Snow"}')))
    read("-")
    assert "standard input" in told.text
    assert 'input_format="jsonl"' in told.text


@pytest.mark.parametrize(
    "text",
    [
        "<s> we go </s>\n<s> <unk> </s>\n<s> so </s>\n",
        "[Illustration] If a < b and b > c, write to <ann@a.example>.",
        "{1} A note.\tClose a paragraph with </p>.",
        '["Snow", she said] and left.',
    ],
)
def test_prose_gets_none(load, told, text):
    load(text)
    assert not told.text
