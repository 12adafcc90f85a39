"""`import` of an ARPA file."""

from dataclasses import replace as changed
from pathlib import Path

from lmsql.core.choices import Punctuation, TokenizerName, TokenSelection, Unit, choose
from lmsql.core.errors import LmsqlError
from lmsql.core.notices import notice, warn
from lmsql.core.options import LoadOptions
from lmsql.core.parameters import DataFrame, Location
from lmsql.core.symbols import BOS, EOS, UNK
from lmsql.engine.relations import relation
from lmsql.engine.session import Session
from lmsql.models.arpa.format import Note
from lmsql.models.ngram.estimates import Estimates
from lmsql.models.ngram.training import order_table
from lmsql.readers.options import Loading
from lmsql.storage.entries import Model, Origin

# Files round their logarithms, and some toolkits give a little of the mass to <s>.
TOLERANCE = 0.01


def warn_of_sums(estimates: Estimates) -> None:
    """Report the lowest order that is off: an order's sums rest on those below being 1."""
    engine = estimates.session.duckdb
    unigrams = engine.stage(estimates.unigrams)

    def farthest(task: tuple[int, int]) -> float:
        n, shard = task
        order = estimates.order(n, shard)
        followers = relation("models/arpa/followers", estimates=order.estimates, n=n)
        lower = [estimates.order(k, shard) for k in range(2, n)]
        steps = estimates.steps(followers, lower, unigrams)
        sums = relation("models/arpa/farthest_sum", steps=steps, n=n)
        return max((row["total"] for row in engine.rows(sums)), default=1.0)

    for n in range(1, estimates.model.order + 1):
        if n == 1:
            totals = [engine.row(relation("models/arpa/unigram_sum", unigrams=unigrams))["total"]]
        else:
            tasks = [(n, shard) for shard in range(estimates.shards)]
            totals = engine.each(farthest, tasks, f"Checking {n}-grams")
        total = max(totals, key=lambda each: abs(each - 1))
        if abs(total - 1) > TOLERANCE:
            which = "its 1-grams" if n == 1 else f"the {n}-grams after one history"
            warn(
                f"The file's probabilities do not sum to 1: {which} come to {total:.4g}. They are "
                "kept as they are, so its perplexities are not comparable with other models'."
            )
            return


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
        selection=settings.selection,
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
    session.commit(lambda manifest: manifest.with_entry(imported, replace=replace))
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
    selection = note.selection if note else TokenSelection(Unit.FORM)
    if unit is not None:
        selection = changed(selection, unit=choose(Unit, unit))
    if punctuation is not None:
        selection = changed(selection, punctuation=choose(Punctuation, punctuation))
    tokenizer = Loading.of(options, note.tokenizer if note else None).tokenizer
    return Note(tokenizer, tokenizer.selection(selection))
