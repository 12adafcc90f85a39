"""The longest runs of words that two texts share, and the characters that they were written in."""

from lmsql.corpus.search.quoting import written_spans
from lmsql.engine.relations import Relation, Source, relation
from lmsql.evaluation.overlap.pair import Pair

# An n-gram is tried at this many of its places, or boilerplate would cost the square of its uses.
FEW_PLACES = 8


def runs(pair: Pair) -> Source:
    """One row per longest shared run, by its places among the first text's words."""
    session = pair.ours.text.session
    places = pair.shared_places
    ours, theirs = (
        session.reused(relation("overlap/stretches", shared_places=places, is_ours=is_ours))
        for is_ours in (True, False)
    )
    alignments = relation(
        "overlap/alignments",
        ours=ours,
        theirs=theirs,
        counterparts=relation("overlap/counterparts", theirs=theirs, few=FEW_PLACES),
        few=FEW_PLACES,
    )
    longest = relation(
        "overlap/runs",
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
    tokens = relation("overlap/run_tokens", runs=found, lagged=pair.ours.lagged())
    spans, _ = written_spans(text, tokens)
    return relation("overlap/by_span", spans=spans, sentences=text.table("sentences"))
