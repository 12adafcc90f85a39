"""Reading sources into a corpus's tables, to be stored or for one command."""

import re
from collections.abc import Iterable, Sequence
from dataclasses import replace

from lmsql.core.choices import Voice
from lmsql.core.errors import LmsqlError, invocation, require, suggest
from lmsql.core.options import LoadOptions
from lmsql.core.parameters import Input
from lmsql.corpus.layers.coverage import given_layers, with_layers
from lmsql.corpus.load.retokenizing import learned, retokenized
from lmsql.corpus.load.table_writing import write_tables
from lmsql.corpus.texts import Text
from lmsql.engine.relations import relation
from lmsql.engine.session import Session
from lmsql.readers.batches import Batch, read_batches, typed_batches
from lmsql.readers.formats.exported_tokens import Exports
from lmsql.readers.options import Loading
from lmsql.readers.passages import in_passages
from lmsql.readers.sources.finding import names_a_source
from lmsql.storage.entries import Corpus, Sizes, Tables
from lmsql.storage.folders import Folder
from lmsql.storage.sources import paths_among
from lmsql.tokenize.tokenizer import Tokenizer


def load(
    session: Session, corpus: Corpus, sources: Sequence[Input], loading: Loading, folder: Folder
) -> Corpus:
    """The corpus, which may be empty, with the sources appended."""
    listed = loading.options.get("metadata"), loading.options.get("phrases")
    corpus = replace(corpus, option_files=paths_among(*corpus.option_files, *listed))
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
    subwords = retokenized(text, tokenizer, folder.for_an_attempt()).retokenized
    assert subwords is not None
    tables = {**loaded.tables, **subwords.tables}
    return replace(loaded, tokenizer=tokenizer, sizes=subwords.sizes, tables=tables)


def read_source(
    session: Session,
    name: Input,
    label: str,
    options: LoadOptions,
    inherited: Tokenizer | None,
    rules: int | None,
) -> Text:
    """A source as a text in scratch files. See `open_text`."""
    loading = Loading.of(options, inherited)
    if rules is not None:
        loading = replace(loading, tokenizer=replace(loading.tokenizer, rules=rules))
    if label == "-":
        require(
            not session.has_read_input,
            "Standard input (-) can be read only once, and this needs it again. Save it to a file.",
        )
        session.has_read_input = True
    if isinstance(name, str) and not names_a_source(name):
        session.manifest.refuse_saved(name)
        stored = session.manifest.text_names()
        voiced = [f"{each}@{voice}" for each in stored for voice in Voice if "@" in label]
        hint = suggest(re.sub(r"(@\w+)(:.*)", r"\2\1", label), voiced or stored)
        raise LmsqlError(
            f"There is no corpus or file named '{label}'."
            + (hint or f" Check the path, or see what is stored with {invocation('list')}.")
        )
    empty = Corpus.empty(label, loading.tokenizer)
    return Text.of(session, load(session, empty, [name], loading, session.store.scratch()))


def read_typed(session: Session, typed: str, tokenizer: Tokenizer) -> Text:
    batches = typed_batches(typed, Loading.of({}, tokenizer))
    empty = Corpus.empty("the typed text", tokenizer)
    return Text.of(session, _encoded(session, empty, batches, session.store.scratch()))


def _loaded(
    session: Session, corpus: Corpus, sources: Sequence[Input], loading: Loading, folder: Folder
) -> Corpus:
    if task_bytes := session.task_bytes:
        from lmsql.corpus.load.in_tasks import tables_in_tasks

        if read := tables_in_tasks(session, task_bytes, sources, loading, corpus, folder):
            tables, tokenizer = read
            return _grown(session, replace(corpus, tokenizer=tokenizer), tables)
    batches, tokenizer = read_batches(sources, loading)
    documents = in_passages(batches, loading.passage, tokenizer)
    return _encoded(session, replace(corpus, tokenizer=tokenizer), documents, folder)


def _encoded(session: Session, corpus: Corpus, batches: Iterable[Batch], folder: Folder) -> Corpus:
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
