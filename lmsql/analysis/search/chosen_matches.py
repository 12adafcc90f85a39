"""Which matches a concordance shows: those of some documents, those that one count counted, or
a sample. A count's own relation picks its matches, so there are as many lines as it says.
"""

from dataclasses import dataclass, replace

from lmsql.analysis.search.collocation import Collocation
from lmsql.analysis.search.matches import Search
from lmsql.analysis.search.queries import Query
from lmsql.analysis.trends.periods import BINS, POSITION, check_bins, periods_of
from lmsql.core.choices import Punctuation, Side, TokenSelection, Unit
from lmsql.core.errors import LmsqlError, invocation, option, require
from lmsql.core.notices import notice
from lmsql.corpus.citations import citations
from lmsql.corpus.derived.windows import USUAL_WINDOW
from lmsql.corpus.document_columns import document_values, require_column
from lmsql.corpus.texts import Text, require_layer
from lmsql.engine.relations import Relation, Source, relation


@dataclass(frozen=True)
class Found:
    """`query` is None where a sketch has said all that there is to say of the search."""

    search: Search
    matches: Relation
    query: Query | None
    # What narrows the matches, in words that follow "No match".
    condition: str = ""
    # A pair runs from a match to its collocate, and has no labels.
    are_pairs: bool = False

    def in_groups(self, labels: Source) -> "Found":
        sources = {"sentences": self.search.excerpt.sentences, "labels": labels}
        grouped = relation("analysis/search/in_groups", matches=self.matches, **sources)
        return replace(self, matches=grouped)

    def report(self, matches: Source) -> int:
        """Say why there are none. Returns how many there are."""
        if self.query and not self.condition:
            return self.query.report(matches)
        engine = self.search.text.session.engine
        total = int(engine.row(relation("engine/row_count", rows=matches))["row_count"])
        if not total and (not self.query or self.query.report()):
            notice(f"No match {self.condition}.")
        return total


@dataclass(frozen=True)
class Counted:
    """One row of `count`, `collocates`, `sketch` or `trends`, by the parameters that name it."""

    value: str | None = None
    near: str | None = None
    window: int | None = None
    relation: str | None = None
    period: str | float | None = None
    by: str = POSITION
    bin: str | float | None = None
    bins: int | None = None

    def check(self, across: bool) -> None:
        kinds = [name for name in ("value", "near", "period") if getattr(self, name) is not None]
        kinds += ["across"] * across
        require(len(kinds) < 2, f"Give {' or '.join(map(option, kinds))}, not both.")
        for needed, names in {"near": "window relation", "period": "by bin bins"}.items():
            for name in names.split():
                require(
                    getattr(self, name) == getattr(Counted, name) or needed in kinds,
                    f"{option(name)} goes with {option(needed)}. Give that too.",
                )
        require(
            None in (self.window, self.relation),
            f"Give {option('window')} or {option('relation')}, not both.",
        )
        check_bins(self.by, self.bin, self.bins)

    def find(
        self,
        whole: Text,
        only: str | None,
        typed: str,
        selection: TokenSelection,
        *,
        cql: bool,
        across: bool,
    ) -> Found:
        text = whole if only is None else only_documents(whole, only)
        if self.near is not None:
            pairs = self._linked if self.relation else self._in_windows
            return pairs(text, typed, selection, cql, self.near)
        query = Query.of(text, typed, selection, cql=cql, across=across)
        search = query.search
        if self.value is not None:
            valued = search.values(selection.unit, text.session.reused(search.matches()))
            matches = relation("analysis/search/with_value", valued=valued, value=self.value)
            return Found(search, matches, query, f"is counted as '{self.value}'")
        if self.period is not None:
            from lmsql.analysis.trends.timeline import Timeline

            # A column is read as dates or numbers by all its values, and not by one group's.
            periods = None if self.by == POSITION else periods_of(whole, self.by, self.bin)
            timeline = Timeline(text, selection, periods, self.bins or BINS)
            matches = timeline.in_period(search.matches(), str(self.period))
            return Found(search, matches, query, f"is in the period {self.period}")
        return Found(search, search.matches(), query)

    def _in_windows(
        self, text: Text, typed: str, selection: TokenSelection, cql: bool, word: str
    ) -> Found:
        collocation = Collocation(selection, self.window or USUAL_WINDOW, Side.BOTH, None)
        query = collocation.node(text, typed, cql)
        pairs = collocation.pairs(text, text.session.reused(query.search.matches()), word)
        if selection.punctuation is Punctuation.BREAK:
            notice(
                f"A mark ends the window. {option('punctuation', 'drop')} passes over marks, as "
                f"{invocation('collocates')} does by default."
            )
        return Found(query.search, pairs, query, f"is near '{word}'", are_pairs=True)

    def _linked(
        self, text: Text, typed: str, selection: TokenSelection, cql: bool, word: str
    ) -> Found:
        from lmsql.analysis.sketch import own_links

        unit, name = selection.unit, (self.relation or "").strip().lower()
        require(not unit.is_tag, f"{option('relation')} links words, not their tags.")
        require_layer(text, "dep")
        search, links = own_links(text, typed, unit, None, cql)
        pairs = relation("analysis/sketch/with_collocate", own_links=links, name=name, word=word)
        if unit is Unit.WORD:
            notice(
                f"Both words are taken as typed. {option('unit', 'lemma')} takes all their forms, "
                f"as {invocation('sketch')} does by default."
            )
        return Found(search, pairs, None, f"has the relation {name} to '{word}'", are_pairs=True)


def sampled(matches: Source, size: int, seed: int, by_label: bool) -> Relation:
    return relation(
        "analysis/search/sample", matches=matches, size=size, seed=seed, by_label=by_label
    )


def only_documents(text: Text, only: str) -> Text:
    """The text without the documents that fail `only`, which is COLUMN=VALUE."""
    name, equals, value = only.partition("=")
    require(
        bool(equals), f"{option('only')} takes COLUMN=VALUE, as in author=madison, not '{only}'."
    )
    column, values = document_values(text, require_column(text, name))
    # `trends --by heading` names a repeated heading by its citation.
    cited = citations(text, values) if column == "heading" else None
    picked = relation(
        "analysis/search/chosen_documents", values=values, citations=cited, value=value.strip()
    )
    chosen = text.only(text.session.reused(picked))
    if not chosen.sizes.sentences:
        raise LmsqlError(f"No document of '{text.label}' has the {column} '{value}'.")
    return replace(chosen, label=f"{text.label} where {only}")
