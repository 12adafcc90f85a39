"""Which sentences and n-grams of one text another has."""

from lmsql.engine.relations import Relation, Source, relation
from lmsql.evaluation.overlap.pair import Pair

N = 8
# Sentences of fewer words, such as "Yes, sir.", recur without being copied.
FEWEST_COPIED_WORDS = 5


def findings(pair: Pair, *, seeks_short_documents: bool = True) -> Relation:
    """One row per sentence of the first text, with how much of it the other has, and where."""
    ours, theirs = pair.ours, pair.theirs
    shared = pair.matched("overlap/sources", "shared_ngrams", key="fingerprint")
    coverage = relation(
        "overlap/coverage",
        shared_ngrams=shared,
        contained=pair.contained if seeks_short_documents else None,
        lengths=ours.lengths,
        n=ours.n,
    )
    return relation(
        "overlap/findings",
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
        "overlap/totals", findings=found, by_document=by_document, telling=FEWEST_COPIED_WORDS
    )
