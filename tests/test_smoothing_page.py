"""The page on smoothing quotes files, and lists the estimators. test_docs.py runs its commands."""

import re
from pathlib import Path

from lmsql.core.choices import Smoothing

ROOT = Path(__file__).parents[1]
PAGE = (ROOT / "docs" / "reference" / "smoothing.md").read_text()


def blocks(language):
    return re.findall(rf"^```{language}\n(.*?)^```", PAGE, re.DOTALL | re.MULTILINE)


def test_the_quoted_sql_is_still_in_its_files():
    quoted = [block.removeprefix("-- ").split("\n", 1) for block in blocks("sql")]
    assert len(quoted) >= 5
    assert not [path for path, sql in quoted if sql not in (ROOT / path).read_text()]


def test_the_quoted_text_is_the_one_that_the_commands_read():
    assert blocks("text") == [(ROOT / "examples" / "tea.txt").read_text()]


def test_every_estimator_has_a_row():
    assert not [name for name in Smoothing if f"\n| `{name}` |" not in PAGE]
