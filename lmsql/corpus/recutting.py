"""A text's own sentences, cut into tokens another way for one command."""

from __future__ import annotations

from collections.abc import Iterable, Iterator
from dataclasses import replace
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING

from lmsql.core.settings import Tokenizing
from lmsql.corpus.texts import Text
from lmsql.storage.entries import Corpus
from lmsql.storage.folders import Folder, read_stored

if TYPE_CHECKING:
    from lmsql.corpus.drafts import Draft
    from lmsql.text.batches import Batch


def recut(text: Text, tokenizing: Tokenizing) -> Text:
    """The sentences keep their numbers, so parts and documents still hold."""
    from lmsql.corpus.drafts import merged
    from lmsql.corpus.encoding import write_tables

    session, paths = text.session, text.table("sentences").paths
    empty, folder = Corpus.empty(text.label, tokenizing), session.store.scratch()
    if session.is_distributed:
        work = partial(_drafted, session.store.scratch(), tokenizing)
        drafts = session.engine.distribute(work, list(enumerate(paths)), "Cutting")
        tables = merged(session, drafts, empty, folder)
    else:
        tables = write_tables(_batches(paths, tokenizing), folder, empty, [])
    return replace(text, recutting=replace(empty, tables=tables))


def _drafted(scratch: Folder, tokenizing: Tokenizing, numbered: tuple[int, Path]) -> Draft:
    from lmsql.corpus.drafts import drafted

    task, path = numbered
    return drafted(_batches([path], tokenizing), task, scratch, tokenizing)


def _batches(paths: Iterable[Path], tokenizing: Tokenizing) -> Iterator[Batch]:
    import polars as pl

    from lmsql.text.batches import Batch
    from lmsql.text.tokens import forms_of

    none = pl.DataFrame(schema={"document": pl.Int64})
    for path in paths:
        stored = read_stored(path)
        yield Batch(none, none, stored.with_columns(forms=forms_of(stored["text"], tokenizing)))
