"""From what a user names to a text: a stored one, or files read for one command."""

from __future__ import annotations

import os
import re
from collections.abc import Iterable, Sequence
from dataclasses import replace
from pathlib import Path
from typing import TYPE_CHECKING

from lmsql.core.choices import Unit, Voice, choose
from lmsql.core.errors import LmsqlError, option, require, suggest
from lmsql.core.options import LoadOptions
from lmsql.core.parameters import Input
from lmsql.corpus.layers.coverage import given_layers, with_layers
from lmsql.corpus.load.retokenizing import cut_by, learned, retokenized
from lmsql.corpus.texts import Text
from lmsql.engine.relations import relation
from lmsql.engine.session import Session
from lmsql.readers.formats.exported_tokens import Exports
from lmsql.readers.options import Loading
from lmsql.storage.entries import Corpus, Sizes, Tables
from lmsql.storage.folders import Folder
from lmsql.tokenize.languages.codes import warn_if_languages_differ
from lmsql.tokenize.subwords.tokenizer import Subwords
from lmsql.tokenize.tokenizer import Tokenizer

if TYPE_CHECKING:
    from lmsql.readers.batches import Batch


def label_of(name: Input) -> str:
    if not isinstance(name, str | os.PathLike):
        return "table"
    # A file's name may hold bytes that are not UTF-8.
    return os.fsencode(name).decode("utf-8", "backslashreplace")


def open_text(
    session: Session,
    name: Input,
    options: LoadOptions,
    inherited: Tokenizer | None = None,
    rules: int | None = None,
) -> Text:
    """A stored corpus or part, or else a source, which is read for this command alone.

    A source gets the `inherited` tokenizer, or else its own language and these `rules`.
    """
    name, voice = _without_voice(name)
    loading = Loading.of(options, inherited)
    if rules is not None:
        loading = replace(loading, tokenizer=replace(loading.tokenizer, rules=rules))
    text = _opened(session, name, options, loading)
    return text.in_voice(voice) if voice else text


def stored_text(session: Session, name: str) -> Text:
    """As `open_text`, for a name that cannot be a file's."""
    corpus, at, voice = name.partition("@")
    text = Text.of(session, *session.manifest.text(corpus))
    return text.in_voice(choose(Voice, voice.lower())) if at else text


def _without_voice(name: Input) -> tuple[Input, Voice | None]:
    """`book@speech` is the speech of `book`, unless a file has that very name."""
    if isinstance(name, str):
        rest, _, voice = name.rpartition("@")
        if rest and voice.lower() in list(Voice) and not os.path.lexists(name):
            return rest, Voice(voice.lower())
    return name, None


def _opened(session: Session, name: Input, options: LoadOptions, loading: Loading) -> Text:
    if isinstance(name, str) and session.manifest.find(name.partition(":")[0]):
        text = Text.of(session, *session.manifest.text(name))
        if options.get("tokenizer") and isinstance(loading.tokenizer, Subwords):
            refuse_retokenizing(text.corpus, {**options, "tokenizer": None})
            return _in_subwords(text, loading.tokenizer)
        refuse_retokenizing(text.corpus, options)
        return text

    from lmsql.readers.sources.finding import names_a_source

    label = label_of(name)
    if label == "-":
        require(
            not session.has_read_input,
            "Standard input (-) can be read only once, and this needs it again. Save it to a file.",
        )
        session.has_read_input = True
    if isinstance(name, str) and not names_a_source(name):
        stored = session.manifest.text_names()
        voiced = [f"{each}@{voice}" for each in stored for voice in Voice if "@" in label]
        hint = suggest(re.sub(r"(@\w+)(:.*)", r"\2\1", label), voiced or stored)
        raise LmsqlError(
            f"There is no corpus or file named '{label}'."
            + (hint or " Check the path, or see what is stored with `lmsql list`.")
        )
    empty = Corpus.empty(label, loading.tokenizer)
    return Text.of(session, load(session, empty, [name], loading, session.store.scratch()))


def _in_subwords(text: Text, asked: Subwords) -> Text:
    """A stored text can be cut into subwords for one command, so a part alone can teach them."""
    own = text.tokenizer
    if own.identity == asked.identity or (own.name == asked.name and not asked.definition):
        return text
    return cut_by(text, learned(replace(asked, language=own.language, rules=own.rules), text))


def stored_tokenizers(session: Session, names: Iterable[Input]) -> list[Tokenizer]:
    """Those of the names that are corpora or parts."""
    return [
        session.manifest.text(name)[0].tokenizer
        for name, _ in map(_without_voice, names)
        if isinstance(name, str) and session.manifest.find(name.partition(":")[0])
    ]


def typed_text(session: Session, typed: str, tokenizer: Tokenizer, unit: Unit) -> Text:
    from lmsql.readers.batches import typed_batches

    tokenizer = tokenizer.for_unit(unit)
    batches = typed_batches(typed, Loading.of({}, tokenizer))
    empty = Corpus.empty("the typed text", tokenizer)
    text = Text.of(session, _encoded(session, empty, batches, session.store.scratch()))
    return replace(text, is_tags=unit.is_tag)


def warn_of_languages(texts: Iterable[Text]) -> None:
    warn_if_languages_differ((text.label, text.tokenizer.language) for text in texts)


def short_label(text: Text) -> str:
    """A stored text's name, or a file's without its folder and suffix."""
    voice = f"@{text.voice}" if text.voice else ""
    return text.label if text.is_stored else (Path(text.corpus.name).stem + voice) or text.label


def load(
    session: Session, corpus: Corpus, sources: Sequence[Input], loading: Loading, folder: Folder
) -> Corpus:
    """The corpus, which may be empty, with the sources appended."""
    exports = Exports(session.store.root)
    is_open = loading.finds_language and "tokenizer" not in loading.options
    if is_open and (own := exports.tokenizer_of(sources)):
        own = replace(own, rules=min(own.rules, loading.tokenizer.rules))
        own = Loading.of(loading.options, own).tokenizer
        loading = replace(loading, tokenizer=own, finds_language=False)
    loaded = _loaded(session, corpus, sources, replace(loading, warehouse=exports.root), folder)
    text = Text.of(session, loaded)
    if (tokenizer := learned(loaded.tokenizer, text)) is loaded.tokenizer:
        return loaded
    cut = retokenized(text, tokenizer, folder.for_an_attempt()).retokenized
    assert cut is not None
    tables = {**loaded.tables, **cut.tables}
    return replace(loaded, tokenizer=tokenizer, sizes=cut.sizes, tables=tables)


def _loaded(
    session: Session, corpus: Corpus, sources: Sequence[Input], loading: Loading, folder: Folder
) -> Corpus:
    from lmsql.readers.batches import read_batches

    if task_bytes := session.task_bytes:
        from lmsql.corpus.load.in_tasks import tables_in_tasks

        if read := tables_in_tasks(session, task_bytes, sources, loading, corpus, folder):
            tables, tokenizer = read
            return _grown(session, replace(corpus, tokenizer=tokenizer), tables)
    batches, tokenizer = read_batches(sources, loading)
    return _encoded(session, replace(corpus, tokenizer=tokenizer), batches, folder)


def _encoded(session: Session, corpus: Corpus, batches: Iterable[Batch], folder: Folder) -> Corpus:
    from lmsql.corpus.load.table_writing import write_tables

    known = session.files(corpus.name, corpus.tables.get("vocabulary", []))
    return _grown(session, corpus, write_tables(batches, folder, corpus, known.paths))


def _grown(session: Session, corpus: Corpus, more: Tables) -> Corpus:
    tables = dict(corpus.tables)
    for name, files in more.items():
        tables[name] = tables.get(name, []) + files
    # Only the new text is read, so that an append does not cost more as the corpus grows.
    new_text = {**tables, "sentences": more["sentences"], "tokens": more["tokens"]}
    new = Text.of(session, replace(corpus, tables=new_text))
    sizes = new.measure()
    if corpus.sizes.sentences:
        sums = {name: size + getattr(corpus.sizes, name) for name, size in vars(sizes).items()}
        distinct = relation("corpus/vocabulary_sizes", vocabulary=new.table("vocabulary"))
        sizes = Sizes(**{**sums, **session.engine.row(distinct)})
    return with_layers(replace(corpus, tables=tables, sizes=sizes), given_layers(session, more))


def refuse_retokenizing(corpus: Corpus, options: LoadOptions) -> None:
    """A stored corpus is already tokenized, so an option that would change that cannot apply."""
    differing = Loading.of(options, corpus.tokenizer).tokenizer.differences(corpus.tokenizer)
    for name, stored in corpus.tokenizer.options().items():
        spelt = option(name, stored) if isinstance(stored, str) else f"other {option(name)}"
        require(
            options.get(name) is None or name not in differing,
            f"'{corpus.name}' was added with {spelt}, and is already cut that way. "
            f"Leave {option(name)} out, or add the text again under another name.",
        )
