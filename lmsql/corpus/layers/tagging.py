"""Tagging a corpus's sentences in tasks, and storing the result beside the layers it has."""

from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from functools import partial
from pathlib import Path
from typing import TypeVar

import polars as pl

from lmsql.core.errors import LmsqlError, option
from lmsql.core.layers import COLUMNS, layer_of
from lmsql.core.notices import counted, notice
from lmsql.core.progress import progress
from lmsql.core.threads import in_order
from lmsql.corpus.layers.coverage import joined
from lmsql.corpus.layers.pipeline import analyse
from lmsql.corpus.texts import Text
from lmsql.engine.relations import Files, Relation, Source, relation, values
from lmsql.storage.entries import DataFile, Span
from lmsql.storage.folders import write_scratch
from lmsql.tokenize.folding import folded

Item = TypeVar("Item")
Outcome = TypeVar("Outcome")

_ONE_THREAD = dict.fromkeys(["OMP_NUM_THREADS", "OPENBLAS_NUM_THREADS", "POLARS_MAX_THREADS"], "1")

# The tokens of one task, and the fewest that are worth a further process.
TASK_TOKENS, PROCESS_TOKENS = 5_000, 30_000
_MEMORY_PER_PROCESS = 500_000_000


def in_processes(
    work: Callable[[Item], Outcome], items: Iterable[Item], workers: int
) -> Iterator[Outcome]:
    """The outcomes in order. Only a few items are under way at once."""
    if workers == 1:
        yield from map(work, items)
        return
    # Unlike `multiprocessing`, loky neither forks nor runs the user's script again.
    import loky

    pool = loky.ProcessPoolExecutor(workers, timeout=30, env=_ONE_THREAD)
    try:
        yield from in_order((pool.submit(work, item) for item in items), 2 * workers)
    except loky.BrokenProcessPool as error:
        raise LmsqlError(
            "A tagging process died, perhaps for want of memory. Try again with "
            f"{option('threads', 1)}."
        ) from error
    finally:
        pool.shutdown(kill_workers=True)


def tagged_layers(
    text: Text, name: str, wanted: Mapping[str, list[Span]], replace: bool
) -> list[DataFile]:
    """The files of the table `layers`. Those with no sentence to be tagged stay as they are."""
    session, folder, limits = text.session, text.session.new_folder(), text.session.limits
    due = _spans(joined(span for spans in wanted.values() for span in spans))
    chosen = relation("corpus/layers/due", sentences=text.sentences, spans=due)
    size = session.duckdb.row(relation("corpus/layers/due_size", due=chosen))
    session.store.require_room(12 * size["tokens"], f"Annotating {text.label}")
    workers = min(limits.threads, limits.memory // _MEMORY_PER_PROCESS)
    workers = max(1, min(workers, size["tokens"] // PROCESS_TOKENS))
    scratch = session.store.scratch()
    tagged: list[Path] = []
    with progress(f"Annotating {text.label}", size["tokens"]) as advance:
        tasks = _tasks(text, session.reused(chosen))
        for done in in_processes(partial(analyse, name), tasks, workers):
            tagged.append(write_scratch(_folded(done, text), scratch.file("tagged", len(tagged))))
            advance(done.height)
    notice(f"Tagged {counted(size['sentences'], 'sentence')}.")

    earlier = text.corpus.tables.get("layers", [])
    touched = [file for file in earlier if _holds_any(session.files(text.label, [file]), due, text)]
    rows = relation(
        "corpus/layers/completed",
        tagged=Files(tagged),
        earlier=session.files(text.label, touched) if touched else None,
        vocabulary=None if replace else text.table("vocabulary"),
        columns={column: layer_of(column) for column in COLUMNS},
        spans={layer: _spans(spans) for layer, spans in wanted.items()},
    )
    path = folder.file("layers")
    session.duckdb.write_text(rows, path)
    return [*(file for file in earlier if file not in touched), folder.seal(path)]


def _spans(spans: Sequence[Span]) -> Relation:
    return values("spans", {"opens": "bigint", "closes": "bigint"}, spans)


def _holds_any(file: Files, spans: Relation, text: Text) -> bool:
    within = relation("corpus/layers/sentences_within", sentences=file, spans=spans)
    return bool(text.session.duckdb.row(within)["sentences"])


def _tasks(text: Text, chosen: Source) -> Iterator[pl.DataFrame]:
    """Runs of sentences, with their `text`, `forms` and `tokens`."""
    for path in text.table("tokens").paths:
        sentences = text.session.duckdb.frame(
            relation(
                "corpus/layers/to_tag",
                tokens=Files([path]),
                vocabulary=text.table("vocabulary"),
                due=chosen,
                sentences=text.table("sentences"),
                has_phrases=bool(text.tokenizer.phrases),
            )
        )
        task = (pl.col("tokens").list.len().cum_sum() // TASK_TOKENS).alias("task")
        yield from sentences.with_columns(task).partition_by("task")


def _folded(rows: pl.DataFrame, text: Text) -> pl.DataFrame:
    """A lemma is in lower case, as a word is."""
    lemmas = folded(rows["lemma"], text.tokenizer).str.replace_all(r"\s", "_")
    return rows.with_columns(lemma=lemmas)
