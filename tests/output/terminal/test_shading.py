import re

import pytest

from lmsql.output.formats import Screen
from lmsql.output.surprise import shaded

STYLE = re.compile(r"\x1b\[[\d;]*m")


@pytest.fixture
def terminal(monkeypatch):
    """Make whatever stands for standard output pass for a terminal."""
    real = Screen.of.__func__
    tty = type("Tty", (), {"isatty": lambda self: True})()
    monkeypatch.setattr(Screen, "of", classmethod(lambda cls, stream: real(cls, tty)))
    monkeypatch.setenv("TERM", "xterm-256color")
    monkeypatch.delenv("NO_COLOR", raising=False)


def shade(db, text, width=80):
    return shaded(db.score("model", text=text, factors=1), Screen(width, styled=True))


def test_a_token_is_shaded_by_its_probability_and_underlined_if_unknown(tea):
    tea.train("model", "tea", order=2, smoothing="add-lambda", lambda_=0.01)
    sentence = shade(tea, "we like jam").splitlines()[-1]
    assert sentence.startswith("we like \x1b[4;38;5;16;48;5;222mjam\x1b[0m")


def test_text_stays_text(tea):
    tea.train("model", "tea")
    sentence = shade(tea, "We [/s] :smile: \x1b[2J tea").splitlines()[-1]
    assert STYLE.sub("", sentence) == r"We [/s] :smile: \x1b[2J tea <EOS>"


def test_a_character_model_shades_real_spaces(db, file):
    db.train("model", file("ab ab"), order=2, smoothing="mle", tokenizer="characters")
    assert shade(db, "a  ab").splitlines()[-1] == "a\x1b[38;5;231;48;5;124m \x1b[0mab <EOS>"


def test_long_sentences_wrap_and_a_cut_is_mentioned(tea):
    tea.train("model", "tea")
    lines = STYLE.sub("", shade(tea, "we like tea " * 9 + "\nwe do", width=40)).splitlines()
    assert max(map(len, lines)) <= 40
    assert "first 1" in lines[-1]


def test_a_terminal_gets_the_table_and_then_the_shading(tea, cli, terminal):
    tea.train("model", "tea")
    table, _, shading = cli("score", "model", "tea").out.partition("Probability:")
    assert "perplexity" in table
    assert "factors" not in table
    assert "soup" in shading


def test_no_color_and_other_formats_get_no_shading(tea, cli, terminal, monkeypatch):
    tea.train("model", "tea")
    assert len(cli("score", "model", "tea", "--format", "json").json) == 3
    monkeypatch.setenv("NO_COLOR", "1")
    assert "\x1b" not in cli("score", "model", "tea").out


def test_a_pipe_gets_no_shading(tea, cli):
    tea.train("model", "tea")
    assert "Probability:" not in cli("score", "model", "tea").out
