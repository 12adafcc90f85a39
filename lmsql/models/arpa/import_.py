"""`import` of an ARPA file."""

from dataclasses import replace as changed
from pathlib import Path

from lmsql.core.errors import LmsqlError
from lmsql.core.notices import notice
from lmsql.core.options import LoadOptions
from lmsql.core.parameters import DataFrame, Location
from lmsql.core.settings import Punctuation, Reading, TokenizerName, Unit, choose
from lmsql.core.symbols import BOS, EOS, UNK
from lmsql.engine.session import Session
from lmsql.models.arpa.format import Note
from lmsql.models.arpa.sum_check import warn_of_sums
from lmsql.models.ngram.estimates import Estimates
from lmsql.models.ngram.train import order_table
from lmsql.storage.entries import Model, Origin
from lmsql.text.options import Loading


def import_arpa(
    session: Session,
    model: str,
    file: Location,
    unit: str | None,
    punctuation: str | None,
    replace: bool,
    options: LoadOptions,
) -> DataFrame:
    from lmsql.models.arpa.layout import Layout
    from lmsql.models.arpa.reading import parse, write_estimates, write_vocabulary

    # A wrong option is refused before a long file is read.
    _settings(None, unit, punctuation, options)
    session.claim(model, Model, replace)
    layout = Layout(Path(file), Loading.of(options).encoding)
    words, orders = parse(session, layout)
    outcomes = layout.counts[0] - words.has(BOS)
    if not outcomes:
        raise LmsqlError(f"Cannot import {file}: its only 1-gram is <s>. Check how it was made.")
    settings = _settings(layout.note, unit, punctuation, options)
    words.check_made_by(settings.tokenizer)
    folder = session.new_folder()
    tables = write_estimates(session, layout, orders, folder)
    tables["vocabulary"] = write_vocabulary(session, words.vocabulary(settings), folder)
    imported = Model(
        name=model,
        origin=Origin.IMPORTED,
        tokenizer=settings.tokenizer,
        reading=settings.reading,
        order=len(orders),
        smoothing=None,
        boundaries=words.has(EOS),
        open_vocabulary=words.has(UNK),
        outcomes=outcomes,
        source={"text": layout.path.name},
        options={},
        ngrams=layout.counts,
        parameters=[{} for _ in orders],
        tables=tables,
    )
    warn_of_sums(Estimates(session, imported, detailed=False))
    session.commit(lambda manifest: manifest.holding(imported, replace=replace))
    if not imported.open_vocabulary:
        notice("The file has no <unk>, so an unknown word has probability 0.")
    if not imported.boundaries:
        notice("The file has no </s>, so sentences are scored without boundaries.")
    return order_table(imported)


def _settings(
    note: Note | None, unit: str | None, punctuation: str | None, options: LoadOptions
) -> Note:
    if note is None and options.get("tokenizer") is None:
        options = {**options, "tokenizer": TokenizerName.WHITESPACE}
    reading = note.reading if note else Reading(Unit.FORM)
    if unit is not None:
        reading = changed(reading, unit=choose(Unit, unit))
    if punctuation is not None:
        reading = changed(reading, punctuation=choose(Punctuation, punctuation))
    tokenizer = Loading.of(options, note.tokenizer if note else None).tokenizer
    return Note(tokenizer, tokenizer.reading(reading))
