"""What the report needs to answer for any word, with no warehouse behind it."""

from dataclasses import dataclass

from lmsql.compare.trends.samples import BINS, Samples
from lmsql.compare.word_sections import COMMON_WORDS, WordSections
from lmsql.core.parameters import DataFrame
from lmsql.corpus.search.concordance import spread_lines
from lmsql.engine.relations import relation, stacked

# These bound the size of the page. The more texts share the quotations, the fewer each word has.
MOST_WORDS = 100_000
_QUOTATIONS, _MOST_OF_A_WORD = 9_000, 3


@dataclass(frozen=True)
class WordLookup:
    """A `cell` is one of the `BINS` parts of one text, numbered from 0 through all the texts."""

    # One row per word, commonest first: word, and the lists `cells` and `counts`.
    counts: DataFrame
    # One row per cell that has words: cell and words.
    sizes: DataFrame
    # One row per spelling that is counted as some other word: form and word.
    forms: DataFrame
    # Uses of the commoner words, in the columns of `keyword_contexts`.
    contexts: DataFrame
    # How many words there are, of which `counts` holds up to `MOST_WORDS`.
    types: int


def word_lookup(words: WordSections) -> WordLookup:
    import polars as pl

    session, unit, texts = words.session, words.reading.unit, words.texts
    samples = [Samples(text, words.reading, None, BINS, 1) for text in texts.values()]
    running = [(each.running(), each.text.spellings(unit)) for each in samples]
    cells = session.reused(relation("compare/lookup_cells", texts=running, bins=BINS))
    ranks = session.reused(words.ranks(None))
    listed = relation("common/ranked", "listed", rows=ranks, order_by="rank", top=MOST_WORDS)
    uses = min(max(_QUOTATIONS // (len(texts) * COMMON_WORDS), 1), _MOST_OF_A_WORD)
    quoted = relation(
        "compare/lookup_quoted",
        ranks=words.ranks(words.stopwords),
        most=_QUOTATIONS // (len(texts) * uses),
    )
    phrases = session.reused(quoted)
    contexts = [
        spread_lines(
            text, relation("compare/lookup_uses", running=rows, spellings=spellings), phrases, uses
        ).select(pl.repeat(name, pl.len()).alias("text"), pl.all())
        for (name, text), (rows, spellings) in zip(texts.items(), running, strict=True)
    ]
    spellings = stacked("all_spellings", [spelt for _, spelt in running])
    frame = session.engine.frame
    forms = frame(relation("compare/lookup_forms", spellings=spellings, listed=listed))
    return WordLookup(
        counts=frame(relation("compare/lookup_counts", cells=cells, listed=listed)),
        sizes=frame(relation("compare/lookup_sizes", cells=cells)),
        # A form has no one tag.
        forms=forms.clear() if unit.is_tag else forms,
        contexts=pl.concat(contexts),
        types=session.engine.row(relation("common/maximum", rows=ranks, column="rank"))["maximum"]
        or 0,
    )
