"""Trends: the rates of phrases, patterns or a dictionary's categories, and the words that move."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property

from lmsql.analysis.keywords import FEWEST_USES, LEVEL
from lmsql.analysis.search.compiler import MOST_CONDITIONS, in_sql
from lmsql.analysis.search.matches import Search, tested
from lmsql.analysis.search.patterns import Choice, Condition, Series, Token, any_of, tests_in
from lmsql.analysis.search.phrases import Phrase
from lmsql.analysis.search.queries import Query
from lmsql.analysis.trends.periods import Samples
from lmsql.core.choices import Punctuation, TokenSelection
from lmsql.core.errors import LmsqlError, option, require
from lmsql.core.notices import counted, notice, some, warn
from lmsql.core.parameters import DataFrame, Location
from lmsql.corpus.texts import Text
from lmsql.engine.relations import Relation, Source, Sql, relation

MOST_TERMS = 200
# Phrases of several words take a search for every few dozen words.
MOST_SEARCHES = 200

# A term's usual burstiness counts for this many samples, beside a period's own.
PRIOR_SAMPLES = 8


@dataclass(frozen=True)
class Term:
    """Its uses are the tokens that meet its `condition`, and the matches of its `searches`."""

    name: str
    condition: Condition | None
    searches: Sequence[Search]
    query: Query | None = None

    def report_absence(self, text: Text) -> None:
        if self.query:
            self.query.report()
        else:
            notice(f"No term of the category '{self.name}' occurs in '{text.label}'.")


def terms_of(
    text: Text,
    typed: Sequence[str],
    dictionary: Location | None,
    selection: TokenSelection,
    *,
    cql: bool,
) -> list[Term]:
    distinct = list(dict.fromkeys(typed))
    _check_number(len(distinct))
    terms = []
    for each in distinct:
        query = Query.of(text, each, selection, cql=cql)
        condition = _one_token(query.search)
        terms.append(Term(each, condition, [] if condition else [query.search], query))
    if dictionary is not None:
        terms += _categories(text, dictionary, selection)
    names = [term.name for term in terms]
    require(len(set(names)) == len(names), "A pattern is named as a category is. Leave it out.")
    _check_number(len(terms))
    return terms


def _uses_of(text: Text, terms: Sequence[Term]) -> Relation:
    """One row per use: `term`, which counts from 0, `sentence` and `position`."""
    single = {number: term.condition for number, term in enumerate(terms) if term.condition}
    tests = list(dict.fromkeys(test for each in single.values() for test in tests_in(each)))
    matches = relation(
        "analysis/trends/term_matches",
        searches=[(k, each.matches()) for k, term in enumerate(terms) for each in term.searches],
        conditions=[(number, Sql(in_sql(each, tests))) for number, each in single.items()],
        tested=tested(text, tests) if single else None,
    )
    if any(len(term.searches) + bool(term.condition) > 1 for term in terms):
        matches = relation("analysis/search/outermost", spans=matches, within="term, sentence")
    return relation("analysis/trends/uses", matches=matches)


def _check_number(terms: int) -> None:
    require(
        terms <= MOST_TERMS,
        f"trends follows up to {MOST_TERMS} terms or categories, not {terms:,}.",
    )


def _one_token(search: Search) -> Condition | None:
    pattern = search.pattern
    if isinstance(pattern, Series) and len(pattern.items) == 1:
        pattern = pattern.items[0]
    return pattern.condition if isinstance(pattern, Token) and not search.skips_marks else None


def _categories(text: Text, file: Location, selection: TokenSelection) -> list[Term]:
    from lmsql.readers.tables.pairs import read_pairs

    pairs = read_pairs(file, ("category", "group", "topic"), ("term", "terms", "word", "words"))
    phrases = Phrase.all_typed(text, selection, [term for _, term in pairs])
    listed: dict[str, list[Phrase]] = {category: [] for category, _ in pairs}
    _check_number(len(listed))
    unused = []
    for (category, term), phrase in zip(pairs, phrases, strict=True):
        if 0 < len(phrase.words) <= MOST_CONDITIONS:
            listed[category].append(phrase)
        else:
            unused.append(term)
    if unused:
        warn(f"Left out of {file}, with no word or over {MOST_CONDITIONS}: {some(unused)}.")
    skips_marks, terms = selection.punctuation is Punctuation.DROP, []
    for category, own in listed.items():
        conditions = [condition for each in own if (condition := _one_token(each.search))]
        longer = [each for each in own if not _one_token(each.search)]
        searches = [Search(text, Choice(run), skips_marks) for run in _in_runs(longer)]
        terms.append(Term(category, any_of(conditions), searches))
    if sum(len(term.searches) for term in terms) > MOST_SEARCHES:
        raise LmsqlError(f"{file} has too many phrases of several words. Keep under about 4,000.")
    return terms


def _in_runs(phrases: Sequence[Phrase]) -> Iterator[tuple[Series, ...]]:
    """As many in each as one pattern can hold."""
    run: list[Series] = []
    for phrase in phrases:
        if sum(len(each.items) for each in run) + len(phrase.words) > MOST_CONDITIONS:
            yield tuple(run)
            run = []
        run.append(phrase.pattern)
    if run:
        yield tuple(run)


@dataclass(frozen=True)
class Rates:
    samples: Samples
    terms: Sequence[Term]

    def table(self) -> Relation:
        names, periods = [term.name for term in self.terms], self.samples.periods
        sources = {"samples": self.samples.rows, "uses": self._uses}
        scatters = relation("analysis/trends/scatters", terms=len(names), **sources)
        return relation(
            "analysis/trends/rates",
            scatters=scatters,
            names=names,
            prior=PRIOR_SAMPLES,
            periods=periods and periods.rows,
            citations=periods and periods.citations,
        )

    def shares(self) -> Relation:
        """By position: one row per use, with its term's number and its share of the way through."""
        return relation("analysis/trends/shares", uses=self._uses)

    @cached_property
    def _uses(self) -> Source:
        text = self.samples.text
        return text.session.reused(self.samples.placed(_uses_of(text, self.terms)))


def movers(
    samples: Samples, *, top: int, all: bool, min_count: int, stopwords: Source | None
) -> DataFrame:
    """The words that rise and fall most steadily, by Kendall's tau."""
    session, periods = samples.text.session, samples.periods
    if periods and periods.kind == "text":
        raise LmsqlError(
            f"The values of '{periods.name}' have no order, so nothing can rise or fall. Name a "
            "pattern to follow, or use `lmsql keywords --group-by`."
        )
    sizes = session.engine.row(relation("analysis/trends/crowding", periods=samples.rows))
    if sizes["periods"] < 2 or sizes["documents"] < 3:
        raise LmsqlError(
            f"A trend needs 3 documents or bins in 2 periods, and '{samples.text.label}' has "
            f"{sizes['documents']} in {sizes['periods']}. Use smaller bins, or another "
            f"{option('by')}."
        )
    rates = relation(
        "analysis/trends/word_rates",
        running=samples.running(),
        spellings=samples.text.spellings(samples.selection.unit),
        samples=samples.rows,
        fewest_uses=FEWEST_USES,
    )
    taus = relation("analysis/trends/kendall", word_rates=rates, samples=samples.rows)
    tests = session.reused(relation("engine/q_values", tests=taus, family=None))
    level = LEVEL if top and not all else None

    def chosen(most: int) -> Relation:
        filters = {"level": level, "min_count": min_count, "stopwords": stopwords}
        return relation("analysis/trends/movers", tests=tests, top=most, **filters)

    def count(rows: Source) -> int:
        return int(session.engine.row(relation("engine/row_count", rows=rows))["row_count"])

    table, listed = session.answer(chosen(top)), count(chosen(0))
    words = f"significant words (q_value under {level})" if level else "words"
    if listed > table.height:
        notice(
            f"Showing {table.height:,} of the {listed:,} {words}. "
            f"{option('top', 0)} shows them all."
        )
    elif not count(tests):
        notice(f"No word is used {FEWEST_USES} times, with rates that differ, so none was tested.")
    elif not listed:
        parts = counted(sizes["documents"], "document" if periods else "bin")
        filtered = " and the filters" if stopwords or min_count > 1 else ""
        notice(
            f"No word's rise or fall over {parts} passes the test{filtered}. "
            f"{option('all', True)} lists the steadiest anyway."
        )
    return table
