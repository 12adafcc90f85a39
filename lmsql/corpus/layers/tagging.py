"""Tagging a corpus with spaCy, in processes that each load the pipeline, to store as layers."""

from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from functools import lru_cache
from pathlib import Path
from typing import TYPE_CHECKING, Any, cast

import polars as pl

from lmsql.core.errors import LmsqlError, in_a_terminal, option
from lmsql.core.extras import download_command
from lmsql.core.layers import COLUMNS, LAYERS, layer_of
from lmsql.core.notices import counted, notice
from lmsql.core.progress import progress
from lmsql.core.threads import in_order
from lmsql.corpus.layers.alignment import Analysis, Passage, aligned
from lmsql.corpus.layers.coverage import joined
from lmsql.corpus.texts import Text
from lmsql.engine.relations import Files, Relation, Source, relation, values
from lmsql.storage.entries import DataFile, Span
from lmsql.storage.folders import write_scratch
from lmsql.tokenize.languages import language_rules
from lmsql.tokenize.languages.codes import base_language

if TYPE_CHECKING:
    from spacy.language import Language

_ONE_THREAD = dict.fromkeys(["OMP_NUM_THREADS", "OPENBLAS_NUM_THREADS", "POLARS_MAX_THREADS"], "1")

# The tokens of one task, and the fewest that are worth a further process.
TASK_TOKENS, PROCESS_TOKENS = 5_000, 30_000
_MEMORY_PER_PROCESS = 500_000_000

# A longer sentence is parsed in pieces, since a parser's memory grows with its input.
LONGEST_PASSAGE = 1000
_BATCH = 128
_SAMPLE = "Mary saw the old man in Paris."
_ATTRIBUTES = {"lemma": "LEMMA", "pos": "POS", "tag": "TAG", "morph": "MORPH", "dep": "DEP"}


@dataclass(frozen=True)
class Pipeline:
    source: str
    language: str
    layers: list[str]


def default_name(language: str) -> str:
    code = language_rules(language).tagged_as or base_language(language)
    return f"{code}_core_{'web' if code in ('en', 'zh') else 'news'}_sm"


def describe(name: str) -> Pipeline:
    import spacy

    nlp = _loaded(name)
    sample = nlp(_SAMPLE)
    assigned = {each for step in nlp.pipe_names for each in nlp.get_pipe_meta(step).assigns}
    found = {layer for layer, attribute in _ATTRIBUTES.items() if sample.has_annotation(attribute)}
    found |= {"entity"} if "doc.ents" in assigned else set()
    meta = nlp.meta
    source = f"{meta['lang']}_{meta['name']} {meta['version']} (spaCy {spacy.about.__version__})"
    return Pipeline(source, meta["lang"], [layer for layer in LAYERS if layer in found])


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
        for done in _in_processes(name, tasks, workers):
            lemmas = text.tokenizer.fold(done["lemma"]).str.replace_all(r"\s", "_")
            path = scratch.file("tagged", len(tagged))
            tagged.append(write_scratch(done.with_columns(lemma=lemmas), path))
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


def _in_processes(name: str, tasks: Iterable[pl.DataFrame], workers: int) -> Iterator[pl.DataFrame]:
    """Each task's analysis, in order. Only a few are under way at once."""
    if workers == 1:
        yield from (_analyse(name, task) for task in tasks)
        return
    # Unlike `multiprocessing`, loky neither forks nor runs the user's script again.
    import loky

    pool = loky.ProcessPoolExecutor(workers, timeout=30, env=_ONE_THREAD)
    try:
        yield from in_order((pool.submit(_analyse, name, task) for task in tasks), 2 * workers)
    except loky.BrokenProcessPool as error:
        raise LmsqlError(
            "A tagging process died, perhaps for want of memory. Try again with "
            f"{option('threads', 1)}."
        ) from error
    finally:
        pool.shutdown(kill_workers=True)


def _analyse(name: str, sentences: pl.DataFrame) -> pl.DataFrame:
    """A row for each token of the sentences, in the columns of the table `layers`."""
    import numpy as np

    nlp = _loaded(name)
    passages = [
        passage
        for text, forms in sentences.select("text", "forms").iter_rows()
        for passage in Passage.all_of(text, forms, LONGEST_PASSAGE)
    ]
    rows = []
    # Otherwise spaCy keeps every word that it has met.
    with nlp.memory_zone():
        docs = [nlp.make_doc(passage.text) for passage in passages]
        for doc in docs:
            # The parser must keep to lmsql's sentences, so that each has one tree.
            starts = np.where(np.arange(len(doc)) == 0, 1, -1)
            doc.from_array(["SENT_START"], cast(Any, starts.astype(np.uint64)))
        for passage, doc in zip(passages, nlp.pipe(docs, batch_size=_BATCH), strict=True):
            tokens = [
                Analysis(
                    *(t.idx, t.idx + len(t), t.head.i, t.lemma_, t.pos_, t.tag_, str(t.morph)),
                    *(t.dep_, t.ent_type_, t.ent_iob_ == "B"),
                )
                for t in doc
            ]
            rows += aligned(passage, tokens)
    kinds = {"varchar": pl.String, "integer": pl.Int32, "boolean": pl.Boolean}
    frame = pl.DataFrame(rows, {name: kinds[kind] for name, kind in COLUMNS.items()}, orient="row")
    position = pl.int_ranges(1, pl.col("tokens").list.len() + 1, dtype=pl.Int32)
    places = sentences.select("sentence", position=position, token="tokens")
    return places.explode("position", "token").hstack(
        frame.with_columns(pl.col(pl.String).replace("", None))
    )


@lru_cache(maxsize=1)
def _loaded(name: str) -> "Language":
    import spacy

    # Some packages keep the pipeline a folder down.
    inner = [each.parent for each in Path(name).glob("*/config.cfg")]
    is_outer = len(inner) == 1 and not (Path(name) / "config.cfg").exists()
    if not (spacy.util.is_package(name) or Path(name).is_dir()):
        raise LmsqlError(
            f"There is no spaCy pipeline or folder named '{name}'. Get one with "
            f"{in_a_terminal(download_command(name))}, or name another with {option('model')}."
        )
    try:
        return spacy.load(inner[0] if is_outer else name)
    except (OSError, ValueError, ImportError, AttributeError) as error:
        cause = str(error).strip().splitlines()[0]
        raise LmsqlError(
            f"Cannot load '{name}' as a spaCy pipeline: {cause}\n"
            "Name one that `spacy download` has installed, or its folder."
        ) from error
