"""Documents or groups as vectors of their commonest words, and the tables made of them."""

from collections import Counter
from collections.abc import Mapping
from dataclasses import dataclass
from functools import cached_property

import numpy as np
import polars as pl
from numpy.typing import NDArray

from lmsql.analysis.sides import Labelling, document_labels, in_order
from lmsql.analysis.styles.delta import Delta
from lmsql.core.errors import LmsqlError, invocation, option
from lmsql.core.escaping import one_line
from lmsql.core.notices import counted, notice, warn
from lmsql.corpus.citations import citations
from lmsql.corpus.texts import Text
from lmsql.engine.relations import Relation, Source, relation, stacked
from lmsql.engine.session import Session, ranked

FEWEST_ITEMS, MOST_ITEMS = 3, 5000
# In a shorter text, the rates of most words are noise.
FEWEST_WORDS = 1000
_OWN_COLUMNS = ("document", "id", "label")
# Past this many items, finding only the two leading axes is far quicker than finding all.
_MOST_IN_FULL = 300


@dataclass(frozen=True)
class Styles:
    session: Session
    delta: Delta
    items: Source
    markers: Source
    vectors: Source
    # The texts' names, if those are the documents' labels.
    sides: tuple[str, ...] = ()

    @classmethod
    def of(
        cls,
        texts: Mapping[str, Text],
        delta: Delta,
        *,
        group_by: str | None,
        label: str | None,
        stopwords: Source | None,
    ) -> "Styles":
        session, noun = next(iter(texts.values())).session, "group" if group_by else "document"
        listed = [
            _documents(text, number, group_by, label, name if len(texts) > 1 else None)
            for number, (name, text) in enumerate(texts.items())
        ]
        documents = stacked("all_documents", listed)
        shape = {"by_group": bool(group_by), "several": len(texts) > 1, "is_labelled": bool(label)}
        numbered = session.reused(
            relation("analysis/styles/numbered", documents=documents, **shape)
        )
        items = session.reused(relation("analysis/styles/items", numbered=numbered, **shape))
        _check_number(total := _count(session, items), noun)
        members = [
            (text, relation("analysis/styles/members", numbered=numbered, number=number))
            for number, text in enumerate(texts.values())
        ]
        sides = tuple(texts) if len(texts) > 1 and not (group_by or label) else ()
        styles = cls(session, delta, items, *delta.compared(members, stopwords), sides)
        _check_number(styles.measured.height, noun)
        if wordless := total - styles.measured.height:
            notice(f"Left out {counted(wordless, noun)} with no {delta.feature}s.")
        if label and (unlabelled := styles.measured["label"].null_count()):
            notice(f"There is no one value in '{label}' for {counted(unlabelled, noun)}.")
        if short := int((styles.measured["words"] < FEWEST_WORDS).sum()):
            warn(
                f"Under {FEWEST_WORDS:,} {delta.feature}s are too few to show a style, and that "
                f"is so of {short:,} of the {counted(total, noun)}."
            )
        return styles

    @cached_property
    def measured(self) -> pl.DataFrame:
        """One row per item, in order: document, id, label, citation, words and counts."""
        return self.session.engine.frame(
            relation("analysis/styles/measured", items=self.items, vectors=self.vectors)
        )

    @cached_property
    def distances(self) -> Source:
        return self.session.reused(self.delta.distances(self.vectors))

    @cached_property
    def names(self) -> list[str]:
        return item_names(self.measured)

    @property
    def labels(self) -> list[str]:
        return list(self.sides) or in_order(self.measured["label"].drop_nulls().unique())

    def condensed(self, features: int | None = None) -> NDArray[np.float64]:
        """The distances as SciPy takes them, perhaps on only so many of the commonest features."""
        distances = self.delta.distances(self.vectors, most=features)
        pairs = relation("analysis/styles/condensed", distances=distances)
        return self.session.engine.frame(pairs)["distance"].clip(0).to_numpy()

    @cached_property
    def words(self) -> list[str]:
        return self.session.engine.frame(ranked(self.markers, "place", 0))["word"].to_list()

    def nearest(self, noun: str) -> pl.DataFrame:
        sources = {"distances": self.distances, "items": self.items}
        rows = relation("analysis/styles/nearest", None, **sources, has_sides=bool(self.sides))
        table = self.session.answer(rows)
        shared = table.filter(table["label"].is_duplicated() & table["label"].is_not_null())
        if shared.height:
            alike = int((shared["label"] == shared["nearest_label"]).sum())
            notice(
                f"Of the {counted(shared.height, noun)} whose label another has too, {alike:,} "
                "have that label nearest."
            )
        return table

    def pairs(self) -> pl.DataFrame:
        rows = relation("analysis/styles/pairs", distances=self.distances, items=self.items)
        return self.session.answer(rows)

    def matrix(self, *, counts: bool) -> pl.DataFrame:
        """A column for each word. One that is named as an earlier column gets `_` after it."""
        names = list(_OWN_COLUMNS)
        for word in self.words:
            # Polars would take ^…$ for a pattern.
            while word in names or (word.startswith("^") and word.endswith("$")):
                word += "_"
            names.append(word)
        cells = self.measured["counts"].list.to_array(len(self.words)).to_numpy()
        cells = cells if counts else cells / self.measured["words"].to_numpy()[:, None]
        return self.measured.select(_OWN_COLUMNS).hstack(
            pl.DataFrame(cells, names[len(_OWN_COLUMNS) :], orient="row")
        )


def item_names(items: pl.DataFrame) -> list[str]:
    """Each item's citation after its label, and its number too where two would be alike."""
    names = []
    for label, citation in items["label", "citation"].rows():
        is_said = not label or f", {label}, " in f", {citation}, "
        names.append(" ".join(one_line(citation if is_said else f"{label}: {citation}").split()))
    uses, numbered = Counter(names), zip(names, items["document"], strict=True)
    return [name if uses[name] == 1 else f"{name} ({number})" for name, number in numbered]


def _documents(
    text: Text, number: int, group_by: str | None, label: str | None, name: str | None
) -> Relation:
    groups = Labelling.of(text, group_by, text.session.reused) if group_by else None
    if groups:
        groups.mention_unlabelled()
    return relation(
        "analysis/styles/clustered_documents",
        number=number,
        labels=document_labels(text, label)[1],
        citations=citations(text, text.sentences),
        is_labelled=bool(label),
        text=name,
        groups=groups and groups.rows,
    )


def _count(session: Session, rows: Source) -> int:
    return int(session.engine.row(relation("engine/row_count", rows=rows))["row_count"])


def _check_number(items: int, noun: str) -> None:
    if items < FEWEST_ITEMS:
        raise LmsqlError(
            f"cluster needs {FEWEST_ITEMS} {noun}s with words, and found {items}. Name more "
            f"texts, or read a book with {option('chapters', True)}. For two texts, use "
            f"{invocation('compare')}."
        )
    if items > MOST_ITEMS:
        raise LmsqlError(
            f"cluster takes up to {MOST_ITEMS:,} {noun}s, not {items:,}. Join them with "
            f"{option('group_by')}, or pick some with {option('where')}."
        )


def scaled_map(styles: Styles) -> pl.DataFrame:
    """Classical multidimensional scaling: the two axes that keep most of the distances."""
    from scipy.sparse.linalg import eigsh
    from scipy.spatial.distance import squareform

    products = squareform(-(styles.condensed() ** 2) / 2)
    products -= products.mean(axis=0)
    products -= products.mean(axis=1)[:, None]
    if len(products) <= _MOST_IN_FULL:
        weights, axes = np.linalg.eigh(products)
    else:
        weights, axes = eigsh(products, 2, which="LA", v0=np.cos(np.arange(len(products))))
    points = axes[:, :-3:-1] * np.sqrt(np.maximum(weights[:-3:-1], 0))
    # An axis may point either way, so its farthest item is put on the positive side.
    points *= np.sign(points[np.abs(points).round(9).argmax(axis=0), [0, 1]])
    x, y = points.round(9).T + 0.0
    return styles.measured.select("document", "id", "label").with_columns(
        x=x, y=y, citation=styles.measured["citation"]
    )
