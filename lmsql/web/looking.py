"""A look at uploaded files before they are stored: a name, a language, and any chapters."""

import re
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from dataclasses import dataclass, field
from pathlib import Path
from typing import Unpack

from lmsql.core.errors import LmsqlError
from lmsql.core.notices import logger
from lmsql.core.options import LoadOptions
from lmsql.corpus.document_columns import columns_of
from lmsql.corpus.load.loading import load
from lmsql.corpus.texts import Text
from lmsql.engine.session import Session, ranked
from lmsql.readers.options import Loading
from lmsql.storage.entries import Corpus, Sizes

# More would keep the user waiting twice.
MOST_BYTES = 20_000_000
_FEWEST_CHAPTERS = 3
_LONGEST_TITLE = 40
# Project Gutenberg's names, such as pg84 and 84-0, say nothing of the book.
_ONLY_A_NUMBER = re.compile(r"(pg)?\d+(-\w+)*")


@dataclass(frozen=True)
class Look:
    """Files that were too large to read have no `sizes`."""

    files: tuple[str, ...]
    name: str
    language: str | None
    by_chapters: bool
    sizes: Sizes | None = None
    headings: list[str] = field(default_factory=list)
    opening: str = ""


def look(
    session: Session, name: str, *files: str, append: bool = False, **options: Unpack[LoadOptions]
) -> Look:
    """It takes what `add` takes, and reads the files as that would."""
    earlier = session.manifest.corpus(name) if append else None
    is_asked = bool(options.get("chapters"))
    if sum(Path(each).stat().st_size for each in files) > MOST_BYTES:
        return Look(files, name, options.get("language"), is_asked)

    def read(chapters: bool) -> Text:
        given: LoadOptions = {**options, "chapters": chapters or None}
        loading = Loading.of(given, earlier.tokenizer if earlier else None)
        empty, folder = Corpus.empty(name, loading.tokenizer), session.store.scratch()
        return Text.of(session, load(session, empty, files, loading, folder.for_an_attempt()))

    text = divided = read(is_asked)
    if not is_asked and text.sizes.documents == len(files):
        with suppress(LmsqlError), _unheard():
            divided = read(True)
    documents = session.duckdb.frame(divided.documents(with_text=False)).sort("document")
    headings = documents["heading"].drop_nulls().to_list() if "heading" in documents else []
    # A file that joins others is read as they were, and one of several is one document.
    is_alike = "heading" in columns_of(Text.of(session, earlier)) if earlier else len(files) == 1
    by_chapters = is_asked or (is_alike and len(headings) >= _FEWEST_CHAPTERS)
    if not append and _ONLY_A_NUMBER.fullmatch(name) and (title := documents["title"][0]):
        words = re.findall(r"\w+", re.split(r"[:;,]| or,", title)[0].lower())
        name = "-".join(words)[:_LONGEST_TITLE].strip("-") or name
    first = ranked(text.sentences, "sentence", 3)
    opening = " ".join(session.duckdb.frame(first)["text"])
    return Look(files, name, text.tokenizer.language, by_chapters, text.sizes, headings, opening)


@contextmanager
def _unheard() -> Iterator[None]:
    """What a trial says would not be true of the text that is stored."""
    logger.addFilter(silence := lambda _: False)
    try:
        yield
    finally:
        logger.removeFilter(silence)
