"""What the report's search knows of every word: its counts through each text, and a few uses."""

from collections.abc import Mapping
from dataclasses import dataclass

from lmsql.analysis.comparison.word_sections import COMMON_WORDS, WordSections, of_side
from lmsql.analysis.search.concordance import spread_lines
from lmsql.analysis.search.matches import Search
from lmsql.analysis.search.patterns import IS_MARK, Not, Series, Test, Token
from lmsql.analysis.trends.periods import BINS
from lmsql.core.parameters import DataFrame
from lmsql.engine.relations import Relation, Source, relation, stacked
from lmsql.engine.session import Session, ranked

# These bound the size of the page. The more texts share the quotations, the fewer each word has.
MOST_WORDS = 100_000
_MOST_COMPOUNDS, _QUOTED_COMPOUNDS = 10_000, 200
_QUOTATIONS, _MOST_OF_A_WORD = 9_000, 3
# A word's quotations are chosen among about so many of its uses, at most.
_ENOUGH_USES = 200
_WORD, _HYPHEN = Token(Not(IS_MARK)), Token(Test("word", ("-",)))
_COMPOUNDS = [Series((_WORD, *(_HYPHEN, _WORD) * hyphens)) for hyphens in (1, 2)]


@dataclass(frozen=True)
class WordLookup:
    """A `cell` is one of the `BINS` parts of one text, numbered from 0 through all the texts."""

    # One row per word, commonest first: word, and the lists `cells` and `counts`.
    counts: DataFrame
    # The same for two or three words that hyphens join, which are also counted one by one.
    compounds: DataFrame
    # One row per cell that has words: cell and words.
    sizes: DataFrame
    # One row per spelling that is counted as some other word: form and word.
    forms: DataFrame
    # Uses of the commoner words and compounds, in the columns of `keyword_contexts`.
    contexts: DataFrame
    # How many words there are, of which `counts` holds up to `MOST_WORDS`.
    types: int


def by_text(session: Session, queries: Mapping[str, Relation]) -> DataFrame:
    """The rows of each text's query, after a column `text` with its name."""
    import polars as pl

    return pl.concat(
        session.engine.frame(query).select(pl.repeat(name, pl.len()).alias("text"), pl.all())
        for name, query in queries.items()
    )


def word_lookup(words: WordSections) -> WordLookup:
    session, unit, frame = words.session, words.selection.unit, words.session.engine.frame
    texts = [(text.tokens(unit).rows, text.spellings(unit), own) for text, own in words.offsets]
    cells = session.reused(
        relation(
            "analysis/comparison/lookup_cells",
            texts=texts,
            bins=BINS,
            punctuation=words.selection.punctuation,
        )
    )
    ranks = session.reused(words.ranks(None))
    listed = ranked(ranks, "rank", MOST_WORDS)
    spellings = stacked("all_spellings", [own for _, own, _ in texts])
    forms = frame(relation("analysis/comparison/lookup_forms", spellings=spellings, listed=listed))
    compounds, compounds_quoted = _compounds(words)
    return WordLookup(
        compounds=compounds,
        counts=frame(relation("analysis/comparison/lookup_counts", cells=cells, listed=listed)),
        sizes=frame(relation("analysis/comparison/lookup_sizes", cells=cells)),
        # A form has no one tag.
        forms=forms.clear() if unit.is_tag else forms,
        contexts=_quotations(words).vstack(compounds_quoted),
        types=session.engine.row(relation("engine/row_count", rows=ranks))["row_count"],
    )


def _compounds(words: WordSections) -> tuple[DataFrame, DataFrame]:
    """Their counts, and some uses of the commonest."""
    session, unit = words.session, words.selection.unit
    texts = [
        (search.values(unit, session.reused(search.matches())), offsets)
        for text, offsets in words.offsets
        for search in (Search(text, pattern) for pattern in _COMPOUNDS)
    ]
    uses = session.reused(relation("analysis/comparison/lookup_compounds", texts=texts, bins=BINS))
    counts = session.reused(relation("analysis/comparison/lookup_compound_counts", compounds=uses))
    quoted = relation("analysis/comparison/lookup_quoted", ranks=counts, most=_QUOTED_COMPOUNDS)
    queries = {
        name: spread_lines(text, of_side(uses, side), quoted, _MOST_OF_A_WORD)
        for side, (name, text) in enumerate(words.texts.items())
    }
    listed = session.engine.frame(ranked(counts, "rank", _MOST_COMPOUNDS)).drop("rank")
    return listed, by_text(session, queries)


def _quotations(words: WordSections) -> DataFrame:
    session, unit, texts = words.session, words.selection.unit, words.texts
    uses = min(max(_QUOTATIONS // (len(texts) * COMMON_WORDS), 1), _MOST_OF_A_WORD)
    quoted: Source = session.reused(
        relation(
            "analysis/comparison/lookup_quoted",
            ranks=words.ranks(words.stopwords),
            most=_QUOTATIONS // (len(texts) * uses),
        )
    )
    each = []
    for text, offsets in words.offsets:
        strides = relation(
            "analysis/comparison/lookup_strides",
            spellings=text.spellings(unit),
            rates=words.listed_rates,
            quoted=quoted,
            enough=_ENOUGH_USES,
            punctuation=words.selection.punctuation,
        )
        sources = {"offsets": offsets, "strides": session.reused(strides)}
        tokens = text.tokens(unit).rows
        each.append(relation("analysis/comparison/lookup_uses", tokens=tokens, **sources))
    matches = session.reused(stacked("all_uses", each))
    queries = {
        name: relation(
            "analysis/comparison/lookup_lines",
            lines=spread_lines(text, of_side(matches, side), quoted, uses),
            rates=of_side(words.listed_rates, side),
        )
        for side, (name, text) in enumerate(texts.items())
    }
    return by_text(session, queries)
