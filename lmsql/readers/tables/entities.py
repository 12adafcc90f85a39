"""HTML's entities in a row's text, as Twitter and Reddit write `&`, `<` and `>`.

Each row is judged alone, so that `add` and `filter` agree however the rows are divided.
"""

import html
import re
from html.entities import html5

import polars as pl

from lmsql.core.errors import option
from lmsql.readers.options import Loading
from lmsql.readers.sources.remarks import Remark

DECODED = Remark(
    "Decoded HTML entities, such as &amp;, in {rows} of {files}",
    f"{option('keep_entities', True)} leaves them as they are.",
)
_ENTITY = re.compile("&(?:[A-Za-z][A-Za-z0-9]{1,30}|#[0-9]{1,7}|#[xX][0-9A-Fa-f]{1,6});")
# A text with tags, code or an ampersand of its own was not escaped, and means what it says.
_NOT_ESCAPED = r"</?[A-Za-z][^<>]*>|&&|\s&\s"
# Nor was a book with fewer than one entity in so many characters.
_STRAY = 50_000


def decoded(texts: pl.Series, loading: Loading) -> tuple[pl.Series, int]:
    """The texts, and how many of them changed."""
    if loading.tokenizer.is_verbatim or loading.options.get("keep_entities"):
        return texts, 0
    rows = texts.str.contains(_ENTITY.pattern).arg_true()
    found = texts.gather(rows).str
    is_stray = found.len_chars() // _STRAY > found.count_matches(_ENTITY.pattern)
    rows = rows.filter(~is_stray & ~found.contains(_NOT_ESCAPED))
    changed = {
        row: plain
        for row, text in zip(rows, texts.gather(rows), strict=True)
        if (plain := _ENTITY.sub(_character, text)) != text
        and plain.strip(loading.tokenizer.spaces)
    }
    if not changed:
        return texts, 0
    return texts.clone().scatter(list(changed), list(changed.values())), len(changed)


def _character(entity: re.Match[str]) -> str:
    """`html.unescape` would find the entity `&not` in `&notes;`."""
    name = entity[0][1:]
    return html.unescape(entity[0]) if name.startswith("#") else html5.get(name, entity[0])
