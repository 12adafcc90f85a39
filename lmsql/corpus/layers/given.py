"""The layers that came with a text's files."""

from lmsql.core.layers import FROM_FILES, LAYERS
from lmsql.engine.relations import relation
from lmsql.engine.session import Session
from lmsql.storage.entries import Layer, Tables


def given_layers(session: Session, tables: Tables) -> list[Layer]:
    """A document has a layer if any of its tokens has a value in it."""
    if "layers" not in tables:
        return []
    layers, sentences = (session.files("", tables[name]) for name in ("layers", "sentences"))
    spans = relation("layers/given_spans", layers=layers, sentences=sentences, names=LAYERS)
    found: dict[str, Layer] = {}
    for row in session.duckdb.rows(spans):
        layer = found.setdefault(row["layer"], Layer(row["layer"], FROM_FILES, []))
        layer.spans.append((row["opens"], row["closes"]))
    return list(found.values())
