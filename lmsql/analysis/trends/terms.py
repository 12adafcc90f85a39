"""What `trends` follows: phrases, patterns, or the categories of a dictionary."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass

from lmsql.analysis.search.compiler import MOST_CONDITIONS, in_sql
from lmsql.analysis.search.matches import Search, tested
from lmsql.analysis.search.patterns import Choice, Condition, Series, Token, any_of, tests_in
from lmsql.analysis.search.phrases import Phrase
from lmsql.analysis.search.queries import Query
from lmsql.core.choices import Punctuation, TokenSelection
from lmsql.core.errors import LmsqlError, require
from lmsql.core.notices import notice, some, warn
from lmsql.core.parameters import Location
from lmsql.corpus.texts import Text
from lmsql.engine.relations import Relation, Sql, relation, stacked

MOST_TERMS = 200
# Phrases of several words take a search for every few dozen words.
MOST_SEARCHES = 200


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


def uses(text: Text, terms: Sequence[Term]) -> Relation:
    """One row per use: `term`, which counts from 0, `sentence` and `position`."""
    found = [
        relation("analysis/trends/term_matches", number=number, matches=search.matches())
        for number, term in enumerate(terms)
        for search in term.searches
    ]
    # Single words, however many, take one pass.
    if single := {number: term.condition for number, term in enumerate(terms) if term.condition}:
        tests = list(dict.fromkeys(test for each in single.values() for test in tests_in(each)))
        conditions = [(number, Sql(in_sql(each, tests))) for number, each in single.items()]
        found.append(
            relation(
                "analysis/trends/single_words", tested=tested(text, tests), conditions=conditions
            )
        )
    matches = stacked("term_matches", found)
    if any(len(term.searches) + bool(term.condition) > 1 for term in terms):
        matches = relation("analysis/patterns/outermost", spans=matches, within="term, sentence")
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
    for (category, _), phrase in zip(pairs, phrases, strict=True):
        listed[category] += [phrase] if 0 < len(phrase.words) <= MOST_CONDITIONS else []
    if unused := [
        term
        for (_, term), each in zip(pairs, phrases, strict=True)
        if not 0 < len(each.words) <= MOST_CONDITIONS
    ]:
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
