"""The language of a load: found from its opening, and checked against each of its files."""

import os
from collections.abc import Iterable, Iterator, Sequence
from itertools import chain

from lmsql.core.errors import option
from lmsql.core.notices import guessed
from lmsql.readers.documents.stream import Ending, Item, Piece, Rows
from lmsql.readers.options import Loading
from lmsql.readers.sources.finding import Source
from lmsql.readers.sources.remarks import Remark, Remarks
from lmsql.tokenize.languages.codes import language_name
from lmsql.tokenize.languages.detection import main_language, other_language

# How much of an opening is judged. It is about one batch, which is held in memory anyway.
_CHARACTERS, _ITEMS = 4_000_000, 50_000
# Of a frame of rows, about this many are looked at.
_ROWS = 100
# After this many files, only one in so many is checked.
_FILES = 100
_REMEDY = "Its words may be tokenized wrongly, and few will match. Keep each language apart."


class _Opening:
    def __init__(self) -> None:
        self._texts: list[str] = []
        self._size = 0

    @property
    def is_full(self) -> bool:
        return self._size >= _CHARACTERS or len(self._texts) >= _ITEMS

    @property
    def text(self) -> str:
        return " ".join(self._texts)

    def take(self, item: Item) -> None:
        if self.is_full:
            return
        if isinstance(item, Piece):
            self._texts.append(item.text)
            self._size += len(item.text)
        elif isinstance(item, Rows):
            step = max(1, item.pieces.height // _ROWS)
            self._texts.append(" ".join(item.pieces["text"].gather_every(step)))
            self._size += step * len(self._texts[-1])

    def join(self, later: "_Opening") -> None:
        if not self.is_full:
            self._texts += later._texts
            self._size += later._size


def in_own_language(
    stream: Iterator[Item], loading: Loading, given: Sequence[object]
) -> tuple[Iterator[Item], Loading]:
    """The same stream, and the loading in its language, unless that is settled already."""
    if not loading.finds_language:
        return stream, loading
    held, opening = [], _Opening()
    while not opening.is_full and (item := next(stream, None)) is not None:
        held.append(item)
        opening.take(item)
    if (code := main_language(opening.text)) and code != loading.tokenizer.language:
        guessed(
            f"Guessed the language of {_called(given)}: {language_name(code)}. If that is wrong, "
            f"name the right one with {option('language')}."
        )
        loading = loading.in_language(code)
    # An iterator lets go of the list when it ends.
    return chain(iter(held), stream), loading


def checked_for_language(
    stream: Iterable[Item], loading: Loading, remarks: Remarks
) -> Iterator[Item]:
    """The same stream. A file in another language than it is read in gets a warning."""
    if "language" in loading.options:
        yield from stream
        return
    language = loading.tokenizer.language
    # Pieces do not name their file. The ending after them does.
    file, document, source, files = _Opening(), _Opening(), None, 0

    def check() -> None:
        is_checked = source and (files <= _FILES or files % _FILES == 0)
        if is_checked and (other := other_language(file.text, language)):
            what = f"Read {{files}} as {language_name(language)}, but found another language"
            name = _called([source])
            remarks.add(Remark(what, _REMEDY, warns=True), name, language_name(other))

    for item in stream:
        yield item
        document.take(item)
        if ended := _source_of(item):
            if ended != source:
                check()
                file, source, files = _Opening(), ended, files + 1
            file.join(document)
            document = _Opening()
    check()


def _called(given: Sequence[object]) -> str:
    first = given[0]
    is_named = isinstance(first, str | os.PathLike)
    name = Source(str(first), "").name if is_named else "the table"
    return name + (f" and {len(given) - 1:,} more" if len(given) > 1 else "")


def _source_of(item: Item) -> str | None:
    if isinstance(item, Rows):
        return item.endings["source"][0] if item.endings.height else None
    return item.source if isinstance(item, Ending) else None
