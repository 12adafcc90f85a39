"""The labels of a text's documents."""

from collections.abc import Callable
from dataclasses import dataclass

from lmsql.core.errors import LmsqlError
from lmsql.core.notices import counted, notice
from lmsql.corpus.document_columns import columns_of, document_values
from lmsql.corpus.texts import Text
from lmsql.engine.relations import Relation, Source, relation

MOST_LABELS = 50


@dataclass(frozen=True)
class Labelling:
    """A text's documents, grouped by a column or expression. `keep` computes a relation once."""

    text: Text
    keep: Callable[[Relation], Source]
    column: str
    rows: Source
    labels: list[str]
    unlabelled: int

    @classmethod
    def of(cls, text: Text, name: str, keep: Callable[[Relation], Source]) -> "Labelling":
        column, labels = document_labels(text, name)
        rows = keep(labels)
        found = text.session.engine.rows(relation("analysis/classify/label_sizes", labels=rows))
        sizes = {row["label"]: row["documents"] for row in found}
        unlabelled = sizes.pop(None, 0)
        return cls(text, keep, column, rows, list(sizes), unlabelled)

    @property
    def in_order(self) -> list[str]:
        """The labels, by size if they are all numbers."""
        try:
            return sorted(self.labels, key=float)
        except ValueError:
            return self.labels

    def mention_unlabelled(self, noun: str = "document") -> None:
        if self.unlabelled:
            notice(f"Left out {counted(self.unlabelled, noun)} with no '{self.column}'.")

    def text_of(self, label: str) -> Text:
        chosen = relation(
            "analysis/classify/labelled_sentences",
            sentences=self.text.sentences,
            labels=self.rows,
            label=label,
        )
        return self.text.restricted(self.keep(chosen))


def document_labels(text: Text, given: str | None) -> tuple[str, Relation]:
    """The column's name, and a row for each document: document, id, title and label."""
    name, values = document_values(text, given or "nullif('', '')")
    is_expression = name not in columns_of(text)
    return name, relation("analysis/classify/labels", values=values, is_expression=is_expression)


def split_by_label(text: Text, name: str) -> dict[str, Text]:
    """The training text of each label, in the labels' order."""
    labelling = training_labels(text, name, MOST_LABELS, text.session.engine.stage)
    return {label: labelling.text_of(label) for label in labelling.labels}


def training_labels(
    text: Text, name: str, most: int, keep: Callable[[Relation], Source]
) -> Labelling:
    labelling = Labelling.of(text, name, keep)
    column, labels = labelling.column, labelling.labels
    if len(labels) < 2:
        found = f"only the label '{labels[0]}'" if labels else "no labels"
        raise LmsqlError(
            f"'{text.label}' has {found} in '{column}', so there is nothing to choose between. "
            "Train on documents with two labels or more."
        )
    if len(labels) > most:
        raise LmsqlError(
            f"'{text.label}' has {len(labels):,} labels in '{column}', and the limit is "
            f"{most:,}. Use another column, or pick some labels with `lmsql subset`."
        )
    labelling.mention_unlabelled("training document")
    return labelling
