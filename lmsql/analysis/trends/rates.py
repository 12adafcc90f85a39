"""The rates of phrases, patterns or a dictionary's categories, each with an interval."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import cached_property

from lmsql.analysis.dictionaries import MOST_CATEGORIES, Dictionary, Entry, in_documents
from lmsql.analysis.search.queries import Query
from lmsql.analysis.trends.timeline import Timeline
from lmsql.core.errors import require
from lmsql.core.notices import notice, some
from lmsql.core.parameters import DataFrame, Location
from lmsql.engine.relations import Relation, Source, relation, stacked

# A term's usual burstiness counts for this many samples, beside a period's own.
PRIOR_SAMPLES = 8


@dataclass(frozen=True)
class Rates:
    """Its terms are the queries, and then the dictionary's categories. They count from 0."""

    timeline: Timeline
    queries: Sequence[Query]
    dictionary: Dictionary

    @classmethod
    def of(
        cls,
        timeline: Timeline,
        typed: Sequence[str],
        file: Location | None = None,
        *,
        cql: bool = False,
    ) -> "Rates":
        text, selection, typed = timeline.text, timeline.selection, list(dict.fromkeys(typed))
        read = Dictionary.read(text, file, selection) if file else Dictionary(text, selection)
        names = [*typed, *read.categories]
        require(len(set(names)) == len(names), "A pattern is named as a category is. Leave it out.")
        require(
            len(names) <= MOST_CATEGORIES,
            f"trends follows up to {MOST_CATEGORIES} terms or categories, not {len(names):,}.",
        )
        entries = [replace(each, category=each.category + len(typed)) for each in read.entries]
        queries = [Query.of(text, each, selection, cql=cql) for each in typed]
        return cls(timeline, queries, Dictionary(text, selection, names, entries))

    def table(self) -> Relation:
        timeline, dictionary = self.timeline, self.dictionary
        periods = timeline.periods
        scatters = relation(
            "analysis/trends/scatters",
            terms=len(dictionary.categories),
            pieces=timeline.pieces,
            uses=self._in_pieces(),
            has_blocks=timeline.blocks is not None,
        )
        return relation(
            "analysis/trends/rates",
            scatters=scatters,
            names=dictionary.categories,
            signed=sorted({each.category for each in dictionary.entries if each.weight < 0}),
            is_weighted=dictionary.is_weighted,
            is_grouped=timeline.groups is not None,
            prior=PRIOR_SAMPLES,
            citations=periods and periods.cited,
        )

    def shares(self) -> Relation:
        """By position: one row per use, with its term's number and its share of the way through."""
        assert self.timeline.blocks is not None
        return relation("analysis/trends/shares", uses=self.timeline.blocks.placed(self._uses))

    def report_absent(self, table: DataFrame) -> None:
        found = set(table.filter(table["documents"] > 0)["term"])
        for query in self.queries:
            if query.typed not in found:
                query.report()
        categories = self.dictionary.categories[len(self.queries) :]
        if absent := [each for each in categories if each not in found]:
            called = "category" if len(absent) == 1 else "categories"
            notice(
                f"No term of the {called} {some(absent)} occurs in '{self.timeline.text.label}'."
            )

    def _in_pieces(self) -> Relation:
        """One row per term and piece. Whole documents have their single words counted already."""
        if blocks := self.timeline.blocks:
            return relation("analysis/trends/in_blocks", uses=self._uses, blocks=blocks.rows)
        words = {k: word for k, query in enumerate(self.queries) if (word := _one_word(query))}
        entries = [*self.dictionary.entries, *(Entry(k, [word]) for k, word in words.items())]
        counts = [replace(self.dictionary, entries=entries).by_document()] if entries else []
        if len(words) < len(self.queries):
            others = [k for k in range(len(self.queries)) if k not in words]
            counts.append(in_documents(self.timeline.text, self._uses_of(others, None)))
        return stacked("uses_by_document", counts)

    @cached_property
    def _uses(self) -> Source:
        categories = self.dictionary.uses() if self.dictionary.entries else None
        return self._uses_of(range(len(self.queries)), categories)

    def _uses_of(self, queries: Sequence[int], categories: Relation | None) -> Relation:
        searches = [(number, self.queries[number].search.matches()) for number in queries]
        return relation("analysis/trends/uses", searches=searches, categories=categories)


def _one_word(query: Query) -> str | None:
    words = query.phrase.words if query.phrase else []
    return words[0].form if len(words) == 1 and words[0].regex is None else None
