"""The `overlap` command."""

from lmsql.analysis.copies.pair import Pair
from lmsql.analysis.search.quoting import written_spans
from lmsql.core.choices import Punctuation, TokenSelection
from lmsql.core.errors import option, require
from lmsql.core.notices import notice, warn
from lmsql.corpus.texts import Text
from lmsql.engine.relations import Relation, Source, relation

LONGEST_NGRAM = 50

N = 8
# Sentences of fewer words, such as "Yes, sir.", recur without being copied.
FEWEST_COPIED_WORDS = 5

# An n-gram is tried at this many of its places, or boilerplate would cost the square of its uses.
FEW_PLACES = 8


def check_settings(selection: TokenSelection, n: int) -> None:
    require(2 <= n <= LONGEST_NGRAM, f"{option('n')} must be from 2 to {LONGEST_NGRAM}, not {n}.")
    require(
        selection.punctuation is not Punctuation.BREAK,
        f"A copied passage runs on over its marks. Use {option('punctuation', 'drop')} or keep.",
    )


def paired(text: Text, against: Text | None, selection: TokenSelection, n: int) -> Pair:
    """As `Pair.of`, and says what it means to set a text against itself."""
    if against is None and text.sizes.documents == 1:
        warn(
            f"'{text.label}' is one document, which is not matched with itself, so nothing can "
            f"be found. Add it with {option('chapters', True)}, or compare two parts of it."
        )
    elif against is None:
        notice(f"'{text.label}' is set against itself, so each document is sought in the others.")
    return Pair.of(text, against, selection, n)


def findings(pair: Pair, *, seeks_short_documents: bool = True) -> Relation:
    """One row per sentence of the first text, with how much of it the other has, and where."""
    ours, theirs = pair.ours, pair.theirs
    shared = pair.matched("analysis/overlap/sources", "shared_ngrams", key="fingerprint")
    coverage = relation(
        "analysis/overlap/coverage",
        shared_ngrams=shared,
        contained=pair.contained if seeks_short_documents else None,
        lengths=ours.lengths,
        n=ours.n,
    )
    return relation(
        "analysis/overlap/findings",
        sentences=ours.text.sentences,
        lengths=ours.lengths,
        coverage=ours.text.session.reused(coverage),
        same_sentences=pair.same_wording(
            "same_sentences", ours.short_sentences, theirs.short_sentences
        ),
        whole_documents=pair.whole_documents if seeks_short_documents else None,
        n=ours.n,
    )


def totals(found: Source, *, by_document: bool) -> Relation:
    return relation(
        "analysis/overlap/totals",
        findings=found,
        by_document=by_document,
        telling=FEWEST_COPIED_WORDS,
    )


def runs(pair: Pair) -> Source:
    """One row per longest shared run, by its places among the first text's words."""
    session = pair.ours.text.session
    places = pair.shared_places
    ours, theirs = (
        session.reused(
            relation("analysis/overlap/stretches", shared_places=places, is_ours=is_ours)
        )
        for is_ours in (True, False)
    )
    alignments = relation(
        "analysis/overlap/alignments",
        ours=ours,
        theirs=theirs,
        counterparts=relation("analysis/overlap/counterparts", theirs=theirs, few=FEW_PLACES),
        few=FEW_PLACES,
    )
    longest = relation(
        "analysis/overlap/runs",
        alignments=alignments,
        whole_documents=pair.whole_documents,
        contained=pair.contained,
        against_sentences=pair.theirs.text.sentences,
        is_self=pair.is_self,
        n=pair.ours.n,
    )
    return session.reused(longest)


def quoted_runs(pair: Pair, found: Source) -> Relation:
    """The runs as `--by span` shows them."""
    text = pair.ours.text
    tokens = relation("analysis/overlap/run_tokens", runs=found, lagged=pair.ours.lagged())
    spans, _ = written_spans(text, tokens)
    return relation("analysis/overlap/by_span", spans=spans, sentences=text.table("sentences"))
