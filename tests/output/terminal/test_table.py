import math

import polars as pl
import pytest
from rich.cells import cell_len

from lmsql.core.escaping import printable
from lmsql.output.cells import cells
from lmsql.output.formats import Screen
from lmsql.output.terminal.table import table_lines

SENTENCE = "It was on a dreary night of November that I beheld the accomplishment of my toils."


def on_screen(frame: pl.DataFrame, width: int) -> list[str]:
    return list(table_lines(frame, Screen(width)))


def test_text_is_set_left_and_numbers_right(printed):
    frame = pl.DataFrame({"word": ["the", "monster", None], "year": [1818, 7, None]})
    assert printed(frame).splitlines() == [
        "word     year",
        "───────  ────",
        "the      1818",
        "monster     7",
        "",
    ]


@pytest.mark.parametrize(
    ("numbers", "shown"),
    [
        ([90.27123456, 1234.5], ["90.27123", "1234.50000"]),
        ([0.5, 0.25, 0.0], ["0.50", "0.25", "0.00"]),
        ([1 / 3], ["0.333333"]),
        ([0.000123456], ["0.0001235"]),
        ([0.5, 1.23456e-9], ["0.5", "1.235e-09"]),
        ([123456789.25, 1.2345678e20], ["123456789", "1.234568e+20"]),
        ([-0.0, -2.5], ["0.0", "-2.5"]),
        ([math.inf, -math.inf, math.nan, None], ["inf", "-inf", "NaN", ""]),
    ],
)
def test_floats_are_rounded_without_hiding_small_ones(numbers, shown):
    assert cells(pl.Series(numbers)) == shown


def test_markup_is_left_as_text_and_control_characters_are_spelt_out(printed):
    tokens = ["[/s]", "[unk]", ":smile:", "\x1b[2J", "a\tb", "a\r\nb", " "]
    shown = printed(pl.DataFrame({"\x1b": tokens})).splitlines()
    assert shown[0] == r"\x1b"
    assert shown[2:] == ["[/s]", "[unk]", ":smile:", r"\x1b[2J", r"a\tb", r"a\r\nb", "␣"]


def test_a_message_keeps_its_lines_and_loses_its_controls():
    assert printable("é\x9b\u202e\udcff\nnext") == "é\\x9b\\u202e\\udcff\nnext"


def test_wide_and_combining_characters_keep_the_columns_straight(printed):
    lines = printed(pl.DataFrame({"w": ["北京", "e\u0301", "abc"], "n": [1, 2, 3]})).splitlines()
    assert lines[2:] == ["北京  1", "e\u0301     2", "abc   3"]


def test_a_piped_row_is_one_line_however_narrow_the_terminal(printed, monkeypatch):
    monkeypatch.setenv("COLUMNS", "20")
    assert printed(pl.DataFrame({"text": [SENTENCE]})).splitlines()[2:] == [SENTENCE]


def test_long_text_wraps_between_words_on_a_terminal():
    assert on_screen(pl.DataFrame({"text": [SENTENCE], "n": [12345]}), 40)[2:] == [
        "It was on a dreary night of        12345",
        "November that I beheld the",
        "accomplishment of my toils.",
    ]


def test_text_without_spaces_wraps_whole():
    text = "我爱北京" * 20
    lines = on_screen(pl.DataFrame({"text": [text]}), 25)
    assert max(map(cell_len, lines)) <= 25
    assert "".join(lines[2:]) == text


def test_a_line_break_stays_within_its_column_on_a_terminal():
    frame = pl.DataFrame({"n": [1, 2], "text": ["old\r\nman\x1b", "\n"]})
    assert on_screen(frame, 80)[2:] == ["1  old", r"   man\x1b", r"2  \n"]


def test_columns_that_do_not_fit_continue_below_with_their_labels():
    frame = pl.DataFrame({"model": ["kn3"], "predictions": [57000], "perplexity": [90.27123]})
    assert on_screen(frame, 20) == [
        "model  predictions",
        "─────  ───────────",
        "kn3          57000",
        "",
        "model  perplexity",
        "─────  ──────────",
        "kn3      90.27123",
    ]


def test_a_number_or_a_name_wider_than_the_terminal_is_not_cut():
    lines = on_screen(pl.DataFrame({"predictions": [123456789012]}), 5)
    assert [lines[0].strip(), lines[2]] == ["predictions", "123456789012"]
