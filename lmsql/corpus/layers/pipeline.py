"""A spaCy pipeline, run on stored sentences. Each worker process loads its own."""

from __future__ import annotations

import importlib.util
from dataclasses import dataclass
from functools import lru_cache
from pathlib import Path
from typing import TYPE_CHECKING, Any, cast

import polars as pl

from lmsql.core.errors import LmsqlError, option
from lmsql.core.layers import COLUMNS, LAYERS
from lmsql.corpus.layers.alignment import Analysis, Passage, aligned
from lmsql.tokenize.languages.codes import base_language

if TYPE_CHECKING:
    from spacy.language import Language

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
    code = {"no": "nb"}.get(language := base_language(language), language)
    return f"{code}_core_{'web' if code in ('en', 'zh') else 'news'}_sm"


def require_spacy() -> None:
    if not all(importlib.util.find_spec(package) for package in ("spacy", "loky")):
        raise LmsqlError(
            "annotate needs the extra `spacy`. In lmsql's folder: pip install '.[spacy]'"
        )


def describe(name: str) -> Pipeline:
    import spacy

    nlp = _loaded(name)
    sample, assigned = (
        nlp(_SAMPLE),
        {a for n in nlp.pipe_names for a in nlp.get_pipe_meta(n).assigns},
    )
    found = {layer for layer, attribute in _ATTRIBUTES.items() if sample.has_annotation(attribute)}
    found |= {"entity"} if "doc.ents" in assigned else set()
    meta = nlp.meta
    source = f"{meta['lang']}_{meta['name']} {meta['version']} (spaCy {spacy.about.__version__})"
    return Pipeline(source, meta["lang"], [layer for layer in LAYERS if layer in found])


def analyse(name: str, sentences: pl.DataFrame) -> pl.DataFrame:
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
def _loaded(name: str) -> Language:
    import spacy

    # Some packages keep the pipeline a folder down.
    inner = [each.parent for each in Path(name).glob("*/config.cfg")]
    is_outer = len(inner) == 1 and not (Path(name) / "config.cfg").exists()
    if not (spacy.util.is_package(name) or Path(name).is_dir()):
        raise LmsqlError(
            f"There is no spaCy pipeline or folder named '{name}'. Get one with `python -m spacy "
            f"download {name}`, or name another with {option('model')}."
        )
    try:
        return spacy.load(inner[0] if is_outer else name)
    except (OSError, ValueError, ImportError, AttributeError) as error:
        cause = str(error).strip().splitlines()[0]
        raise LmsqlError(
            f"Cannot load '{name}' as a spaCy pipeline: {cause}\n"
            "Name one that `python -m spacy download` has installed, or its folder."
        ) from error
