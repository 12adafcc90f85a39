"""A corpus's tokens with their layers."""

from lmsql.core.layers import COLUMNS
from lmsql.corpus.layers.coverage import gaps
from lmsql.corpus.tables import CorpusTables
from lmsql.engine.relations import Relation, relation


def annotated(text: CorpusTables) -> Relation:
    """One row per token of the text's whole corpus, with the columns of the layers."""
    has_layers = text.corpus.layers and not text.retokenized
    return relation(
        "corpus/layers/annotated",
        tokens=text.table("tokens"),
        layers=text.table("layers") if has_layers else None,
        # An empty corpus stands for several, as in a catalog file.
        is_partial=bool(gaps(text.corpus)) or not text.corpus.sizes.sentences,
        columns=COLUMNS,
    )


def has_layer(text: CorpusTables, name: str) -> bool:
    """Whether some sentence of its corpus has. Other tokens than the stored ones have none."""
    return not text.retokenized and any(layer.name == name for layer in text.corpus.layers)
