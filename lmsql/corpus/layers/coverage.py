"""Which sentences of a corpus have which layers, and what to say where one is missing."""

from __future__ import annotations

from collections.abc import Iterable, Sequence
from dataclasses import replace
from typing import TYPE_CHECKING

from lmsql.core.errors import LmsqlError
from lmsql.core.layers import FROM_FILES, LAYERS
from lmsql.core.notices import counted, warn
from lmsql.engine.relations import relation, values
from lmsql.engine.session import Session
from lmsql.storage.entries import Corpus, Layer, Span, Tables

if TYPE_CHECKING:
    from lmsql.corpus.texts import Text

_CALLED = {
    "pos": "parts of speech",
    "tag": "tagger's tags",
    "morph": "morphology",
    "dep": "dependencies",
    "entity": "names marked",
}


def joined(spans: Iterable[Span]) -> list[Span]:
    """The same sentences as the fewest spans, in order."""
    found: list[Span] = []
    for first, last in sorted(spans):
        if found and first <= found[-1][1] + 1:
            first, earlier = found.pop()
            last = max(last, earlier)
        found.append((first, last))
    return found


def gaps(corpus: Corpus, name: str | None = None) -> list[Span]:
    """The sentences that lack a layer, or without a name those that have none."""
    own = [layer for layer in corpus.layers if name in (None, layer.name)]
    found, first = [], 1
    for opens, closes in joined(span for layer in own for span in layer.spans):
        found.append((first, opens - 1))
        first = closes + 1
    return [(a, b) for a, b in [*found, (first, corpus.sizes.sentences)] if a <= b]


def with_layers(corpus: Corpus, more: Sequence[Layer]) -> Corpus:
    """The corpus with one record for each layer and source."""
    records: dict[tuple[str, str], Layer] = {}
    for layer in (*corpus.layers, *more):
        earlier = records.get((layer.name, layer.source), layer)
        records[layer.name, layer.source] = replace(
            layer, spans=joined(earlier.spans + layer.spans)
        )
    return replace(corpus, layers=sorted(records.values(), key=lambda e: LAYERS.index(e.name)))


def has_layer(text: Text, name: str) -> bool:
    """Whether some sentence of its corpus has. Other tokens than the stored ones have none."""
    return not text.retokenized and any(layer.name == name for layer in text.corpus.layers)


def require_layer(text: Text, name: str) -> None:
    """Refuse a text in which any sentence lacks the layer, since its counts would be too low."""
    called, corpus = _CALLED[name], text.corpus.name
    if text.retokenized:
        raise LmsqlError(
            f"'{text.label}' had to be tokenized anew here, which leaves it no {called}. "
            "Add the texts again with the same options, and annotate them."
        )
    remedy = f"`lmsql annotate {corpus}` adds them."
    if not text.is_stored:
        remedy = "Store it with `lmsql add NAME FILE`, and run `lmsql annotate NAME`."
    lacking = sentences_without(text, name)
    if lacking == text.sizes.sentences:
        raise LmsqlError(f"'{text.label}' has no {called}. {remedy}")
    if lacking:
        found = f"'{text.label}' has no {called} in {counted(lacking, 'sentence')}"
        # A file that marks no name or feature may simply have none.
        sources = {layer.source for layer in text.corpus.layers if layer.name == name}
        if name not in ("entity", "morph") or sources != {FROM_FILES}:
            raise LmsqlError(f"{found}. {remedy}")
        warn(f"{found}, whose tokens count as having none. {remedy}")


def sentences_without(text: Text, name: str) -> int:
    if not has_layer(text, name):
        return text.sizes.sentences
    missing = gaps(text.corpus, name)
    if not (missing and text.subset):
        return sum(last - first + 1 for first, last in missing)
    spans = values("spans", {"opens": "bigint", "closes": "bigint"}, missing)
    within = relation("corpus/layers/sentences_within", sentences=text.sentences, spans=spans)
    return int(text.session.duckdb.row(within)["sentences"])


def given_layers(session: Session, tables: Tables) -> list[Layer]:
    """A document has a layer if any of its tokens has a value in it."""
    if "layers" not in tables:
        return []
    layers, sentences = (session.files("", tables[name]) for name in ("layers", "sentences"))
    spans = relation("corpus/layers/given_spans", layers=layers, sentences=sentences, names=LAYERS)
    found: dict[str, Layer] = {}
    for row in session.duckdb.rows(spans):
        layer = found.setdefault(row["layer"], Layer(row["layer"], FROM_FILES, []))
        layer.spans.append((row["opens"], row["closes"]))
    return list(found.values())
