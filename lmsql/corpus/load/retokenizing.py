"""A stored text's sentences, tokenized another way for one command."""

from __future__ import annotations

from collections.abc import Iterable, Iterator
from dataclasses import replace
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING

from lmsql.core.notices import notice
from lmsql.corpus.texts import Text
from lmsql.engine.relations import relation
from lmsql.storage.entries import Corpus, Tables
from lmsql.storage.folders import Folder, read_stored
from lmsql.tokenize.spaces import LINE_BREAK
from lmsql.tokenize.subwords.tokenizer import Subwords
from lmsql.tokenize.tokenizer import Tokenizer

if TYPE_CHECKING:
    import polars as pl

    from lmsql.corpus.load.task_tables import Draft
    from lmsql.readers.batches import Batch

# A longer text is sampled, which bounds the memory and the time.
MOST_CHARACTERS = 50_000_000
_BATCH = 10_000


def retokenized(text: Text, tokenizer: Tokenizer, folder: Folder | None = None) -> Text:
    """The sentences keep their numbers, so parts and documents still hold.

    Without a `folder`, the new tables are scratch.
    """
    from lmsql.corpus.load.table_writing import write_tables
    from lmsql.corpus.load.task_tables import merged

    session, paths = text.session, text.table("sentences").paths
    empty, folder = Corpus.empty(text.label, tokenizer), folder or session.store.scratch()
    if session.task_bytes and len(paths) > 1:
        work = partial(_drafted, session.store.scratch(), tokenizer)
        drafts = session.engine.distribute(work, list(enumerate(paths)), "Cutting")
        tables = merged(session, drafts, empty, folder)
    else:
        tables = write_tables(_batches(paths, tokenizer), folder, empty, [])
    return with_tokens(text, empty, tables)


def cut_by(text: Text, tokenizer: Tokenizer) -> Text:
    """The text's own sentences in the tokens of another kind of tokenizer."""
    return retokenized(text, replace(tokenizer, segment=text.tokenizer.segment))


def with_tokens(text: Text, empty: Corpus, tables: Tables) -> Text:
    """The text with the tokens of these tables, which the empty corpus's tokenizer made."""
    corpus = replace(empty, tables=tables)
    corpus = replace(corpus, sizes=Text.of(text.session, corpus).measure())
    changed = replace(text, retokenized=corpus)
    return replace(changed, sizes=changed.measure() if text.subset else corpus.sizes)


def sentence_batch(sentences: pl.DataFrame) -> Batch:
    """Sentences whose documents are stored already."""
    import polars as pl

    from lmsql.readers.batches import Batch

    none = pl.DataFrame(schema={"document": pl.Int64})
    return Batch(none, none, sentences)


def _drafted(scratch: Folder, tokenizer: Tokenizer, numbered: tuple[int, Path]) -> Draft:
    from lmsql.corpus.load.task_tables import drafted

    task, path = numbered
    return drafted(_batches([path], tokenizer), task, scratch, tokenizer)


def _batches(paths: Iterable[Path], tokenizer: Tokenizer) -> Iterator[Batch]:
    for path in paths:
        stored = read_stored(path)
        yield sentence_batch(stored.with_columns(forms=tokenizer.tokenize(stored["text"])))


def learned(tokenizer: Tokenizer, text: Text) -> Tokenizer:
    """The tokenizer itself, unless it has yet to be learned. One command learns it once, from its
    first text, so that all its texts have the same subwords.
    """
    if not isinstance(tokenizer, Subwords) or tokenizer.definition:
        return tokenizer
    from lmsql.tokenize.subwords.codec import learn

    session, name = text.session, tokenizer.name
    if name in session.learned:
        notice(f"'{text.label}' is cut into those same subwords.")
        return replace(tokenizer, definition=session.learned[name])
    sample = session.engine.frame(
        relation("corpus/sampled_sentences", sentences=text.sentences, most=MOST_CHARACTERS)
    )
    sentences = sample["text"].str.replace_all(LINE_BREAK, " ")
    starts = range(0, len(sentences), _BATCH)
    batches = (sentences[start : start + _BATCH].to_list() for start in starts)
    session.learned[name], size = learn(batches, tokenizer.size)
    total = text.sizes.sentences
    source = f"{len(sentences):,} of the {total:,} sentences of " * (len(sentences) < total)
    short = f", not {tokenizer.size:,}: no other pair occurs twice" * (size < tokenizer.size)
    notice(f"Learned {size:,} subwords from {source}'{text.label}'{short}.")
    return replace(tokenizer, definition=session.learned[name])
