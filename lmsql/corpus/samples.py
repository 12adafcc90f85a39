"""Samples: the pieces of a text that a test or an interval takes to be independent.

They are works (source files or rows), however those were divided into documents, or else the values
of the user's column. Where works are few they are documents, and where those are few, equal blocks.
"""

from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass, replace
from functools import cached_property

from lmsql.core.choices import TokenSelection, Unit
from lmsql.core.errors import option
from lmsql.core.notices import counted, notice
from lmsql.corpus.document_columns import document_values
from lmsql.corpus.texts import Text
from lmsql.engine.base import Row
from lmsql.engine.relations import Relation, Source, relation, stacked

FEWEST_WORKS = 5
# A side with fewer documents than this is divided into blocks. The shortest side gets this many,
# or up to twice as many if each is still CHAPTER long. Both lengths below are in tokens.
FEWEST_DOCUMENTS = 10
SMALLEST_BLOCK, CHAPTER = 100, 4000


@dataclass(frozen=True)
class Samples:
    """Those of each side. A sample is known by `side` and `sample` together.

    The sides count from 0. They are the texts, or with `groups` (document and side) the groups of
    one. SQL that must stand alone runs no query first, so a catalog file can swap its texts.
    """

    texts: Sequence[Text]
    sample_by: str | None = None
    groups: Source | None = None
    smallest_block: int = SMALLEST_BLOCK
    # Whether to pass over works, for the sake of the sides that have too few.
    finer: bool = False

    @cached_property
    def sides(self) -> Source:
        """One row per side: its tokens, and the `kind` and number of its `samples`."""
        return self._keep(
            relation(
                "corpus/samples/sides",
                "sampled_sides",
                works=stacked("all_works", self.works),
                is_named=self.sample_by is not None,
                finer=self.finer,
                fewest_works=FEWEST_WORKS,
                fewest_documents=FEWEST_DOCUMENTS,
                smallest_block=self.smallest_block,
                chapter=CHAPTER,
            )
        )

    @cached_property
    def works(self) -> list[Source]:
        """For each text, one row per document: document, side, tokens and work."""
        return [
            self._keep(
                relation(
                    "corpus/samples/works",
                    outline=text.outline,
                    documents=text.table("documents"),
                    values=self.sample_by is not None and document_values(text, self.sample_by)[1],
                    groups=self.groups,
                    number=number,
                )
            )
            for number, text in enumerate(self.texts)
        ]

    @cached_property
    def found(self) -> list[Row]:
        """The rows of `sides`."""
        return self.texts[0].session.duckdb.rows(relation("engine/stored", files=self.sides))

    @cached_property
    def for_each_side(self) -> list["Samples"]:
        """Each side is set against the rest in one of these: the one where it `is_served`."""
        is_enough = all(side["is_served"] for side in self.found)
        return [self] if is_enough else [self, replace(self, finer=True)]

    @property
    def served(self) -> list[Row]:
        return [side for side in self.found if side["is_served"]]

    @property
    def are_works(self) -> bool:
        """Whether a result reaches to other works like these."""
        return bool(self.found[0]["kind"] == "work")

    def documents(self, number: int = 0) -> Relation:
        """One row per document of that text: document, side and sample, which is null in blocks."""
        return relation(
            "corpus/samples/documents",
            "sampled_documents",
            works=self.works[number],
            sides=self.sides,
        )

    def of_documents(self, rows: Source, number: int = 0) -> Relation:
        """Rows of that text that have `document`, with `side` and `sample`, unless in blocks."""
        documents = self.documents(number)
        return relation("corpus/samples/of_documents", "sampled", rows=rows, documents=documents)

    def has_blocks(self, number: int = 0) -> bool:
        return "block" in self._kinds(number)

    def placed(self, rows: Source, number: int = 0, *, only_blocks: bool = False) -> Relation:
        """Rows of that text that have `sentence` and `position`, with `side` and `sample`."""
        sentences = relation(
            "corpus/samples/sentences",
            "sampled_sentences",
            sentences=self.texts[number].sentences,
            documents=self.documents(number),
            has_blocks=self.has_blocks(number),
            only_blocks=only_blocks,
        )
        # It is kept so that the engine knows it is small, and does not hash the rows.
        kept = self._keep(sentences)
        return relation("corpus/samples/placed", rows=rows, sentences=kept, sides=self.sides)

    def of_sentences(self, number: int = 0) -> Relation:
        """One row per sentence of that text: sentence, side, and the sample of its first token."""
        first = relation("corpus/samples/first_tokens", sentences=self.texts[number].sentences)
        return self.placed(first, number)

    def counts(self, unit: Unit, number: int = 0) -> Relation:
        """That text's token, side, sample and count, which are to be summed."""
        tokens, kinds = self.texts[number].tokens(unit), self._kinds(number)
        stored = tokens.stored_counts(build=True) if kinds != {"block"} else None
        is_scanned = "block" in kinds or not stored
        return relation(
            "corpus/samples/counts",
            "sample_counts",
            by_document=stored and self.of_documents(stored, number),
            placed=is_scanned and self.placed(tokens.rows, number, only_blocks=bool(stored)),
        )

    def sizes(self, selection: TokenSelection, counts: Sequence[Source] = ()) -> Relation:
        """One row per sample that has words: side, sample and size. `counts` are each text's."""
        texts = [
            (
                counts[k] if counts else self.counts(selection.unit, k),
                text.spellings(selection.unit),
            )
            for k, text in enumerate(self.texts)
        ]
        return relation(
            "corpus/samples/sizes", "sample_sizes", texts=texts, punctuation=selection.punctuation
        )

    def describe(self, names: Sequence[str]) -> str:
        """A sentence or two on what the samples were. `names` are the sides'."""
        return " ".join(each._described(names) for each in self.for_each_side)

    def mention(self, names: Sequence[str]) -> None:
        notice(self.describe(names))

    def _described(self, names: Sequence[str]) -> str:
        sides = self.served
        if len(sides) <= 3:
            each = [f"{self._counted(side)} of {names[side['side']]}" for side in sides]
        else:
            kinds = dict.fromkeys(side["kind"] for side in sides)
            each = [self._counted(*(side for side in sides if side["kind"] == k)) for k in kinds]
            each[-1] += f" in {len(sides):,} groups"
        listed = f"{'Other samples' if self.finer else 'Samples'}: {', '.join(each)}."
        if self.sample_by is not None and (unnamed := _total(sides, "unnamed")):
            lacking = counted(unnamed, "document")
            return f"{listed} For {lacking} with no value, the file or row served."
        if self.are_works:
            return listed
        return (
            f"{listed} With under {FEWEST_WORKS} files or rows on a side, the result speaks of "
            f"these texts alone. {option('sample_by')} names other samples."
        )

    def _counted(self, *sides: Row) -> str:
        total, kind = _total(sides, "samples"), sides[0]["kind"]
        if self.sample_by is not None:
            return f"{counted(total, 'value')} of '{self.sample_by}'"
        if kind == "work":
            return "1 file or row" if total == 1 else f"{total:,} files or rows"
        return counted(total, "equal block" if kind == "block" else kind)

    def _kinds(self, number: int) -> set[str]:
        """Those of a text's sides, or any that they may be."""
        if not self.texts[0].session.duckdb.takes_local_rows:
            return {"work", "document", "block"}
        return {side["kind"] for side in self.found if self.groups or side["side"] == number}

    @property
    def _keep(self) -> Callable[[Relation], Source]:
        return self.texts[0].session.duckdb.reused


def margins(samples: Source, series: str) -> Relation:
    """Rows of `total` and `size` give, for each series, their ratio with its error and margin."""
    return relation("corpus/samples/margins", samples=samples, series=series)


def _total(sides: Iterable[Row], column: str) -> int:
    return sum(side[column] for side in sides)
