"""The labels of a text's documents."""

from collections.abc import Callable
from dataclasses import dataclass

from lmsql.core.errors import LmsqlError
from lmsql.core.notices import counted, notice
from lmsql.corpus.document_columns import require_column
from lmsql.corpus.texts import Text
from lmsql.engine.relations import Relation, Source, identifier, relation

MOST_LABELS = 50


@dataclass(frozen=True)
class Labelling:
    """A text's documents, grouped by a column. `keep` computes a relation once for its readers."""

    text: Text
    keep: Callable[[Relation], Source]
    column: str
    rows: Source
    labels: list[str]
    unlabelled: int

    @classmethod
    def of(cls, text: Text, name: str, keep: Callable[[Relation], Source]) -> "Labelling":
        column = require_column(text, name)
        rows = keep(document_labels(text, column))
        found = text.session.engine.rows(relation("classify/label_sizes", labels=rows))
        sizes = {row["label"]: row["documents"] for row in found}
        unlabelled = sizes.pop(None, 0)
        return cls(text, keep, column, rows, list(sizes), unlabelled)

    def text_of(self, label: str) -> Text:
        chosen = relation(
            "classify/labelled_sentences",
            sentences=self.text.sentences,
            labels=self.rows,
            label=label,
        )
        return self.text.restricted(self.keep(chosen))


def document_labels(text: Text, column: str | None) -> Relation:
    return relation(
        "classify/labels",
        documents=text.documents(),
        sentences=text.sentences,
        column=column and identifier(column),
    )


def split_by_label(text: Text, name: str) -> dict[str, Text]:
    """The training text of each label, in the labels' order."""
    labelling = Labelling.of(text, name, text.session.engine.stage)
    column, labels = labelling.column, labelling.labels
    if len(labels) < 2:
        found = f"only the label '{labels[0]}'" if labels else "no labels"
        raise LmsqlError(
            f"'{text.label}' has {found} in '{column}', so there is nothing to choose between. "
            "Train on documents with two labels or more."
        )
    if len(labels) > MOST_LABELS:
        raise LmsqlError(
            f"'{text.label}' has {len(labels):,} labels in '{column}', and the limit is "
            f"{MOST_LABELS}. Use another column, or pick some labels with `lmsql subset`."
        )
    if labelling.unlabelled:
        notice(f"Left out {counted(labelling.unlabelled, 'training document')} with no '{column}'.")
    return {label: labelling.text_of(label) for label in labels}
