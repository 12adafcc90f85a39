"""Which sentences of a corpus have which layers."""

from collections.abc import Iterable, Sequence
from dataclasses import replace

from lmsql.core.layers import FROM_FILES, LAYERS
from lmsql.engine.relations import relation
from lmsql.engine.session import Session
from lmsql.storage.entries import Corpus, Layer, Span, Tables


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
    return outside([span for layer in own for span in layer.spans], corpus)


def outside(spans: Iterable[Span], corpus: Corpus) -> list[Span]:
    """The corpus's other sentences."""
    found, first = [], 1
    for opens, closes in joined(spans):
        found.append((first, opens - 1))
        first = closes + 1
    return [(a, b) for a, b in [*found, (first, corpus.sizes.sentences)] if a <= b]


def without(spans: Iterable[Span], others: Iterable[Span], corpus: Corpus) -> list[Span]:
    return outside([*outside(spans, corpus), *others], corpus)


def with_layers(corpus: Corpus, more: Sequence[Layer]) -> Corpus:
    """The corpus with one record for each layer and source."""
    records: dict[tuple[str, str], Layer] = {}
    for layer in (*corpus.layers, *more):
        earlier = records.get((layer.name, layer.source), layer)
        records[layer.name, layer.source] = replace(
            layer, spans=joined(earlier.spans + layer.spans)
        )
    return replace(corpus, layers=sorted(records.values(), key=lambda e: LAYERS.index(e.name)))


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
