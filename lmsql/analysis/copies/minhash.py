"""Documents that are alike: MinHash proposes pairs, and each is then measured."""

from collections.abc import Sequence

from lmsql.core.choices import Unit
from lmsql.corpus.shift import shards_for
from lmsql.corpus.texts import Text
from lmsql.engine.relations import Files, Relation, Source, relation, stacked

SHINGLE_WORDS = 5
BANDS = 32
MOST_BINS = 8
# How often a pair that is just at the threshold may share no bucket.
MISSED = 1e-4
# Pages of one template are all candidates for each other, and each check reads two of them.
MOST_FURTHER_CHECKS = 12
# Text that this many different documents have is a template, such as a system prompt.
FEWEST_IN_TEMPLATE = 3
# A page with a line added is a copy of the bare page, unless this many documents have that page.
FEWEST_IN_BARE_TEMPLATE = 10


def chance_of_missing(similarity: float, bins: int) -> float:
    """That two documents differ somewhere in every band."""
    return (1 - similarity**bins) ** BANDS


def bins_for(threshold: float) -> int:
    """As many bins to a band as the threshold allows: each one keeps unlike documents apart."""
    allowed = range(1, MOST_BINS + 1)
    return max((k for k in allowed if chance_of_missing(threshold, k) <= MISSED), default=1)


def similar_pairs(text: Text, threshold: float, seed: int) -> Relation:
    """Pairs of a document and an `earlier` one, whose `similarity` reaches the threshold."""
    session = text.session
    shingles, shards = _shingles(text, seed)
    buckets = [
        relation("analysis/dedup/buckets", shingles=shard, bands=BANDS, bins=bins_for(threshold))
        for shard in shards
    ]
    candidates = session.reused(
        relation("analysis/dedup/candidates", buckets=session.engine.combined(buckets, "Hashing"))
    )

    members = session.reused(
        relation(
            "analysis/dedup/members",
            candidates=candidates,
            shingles=shingles,
            threshold=threshold,
            few=FEWEST_IN_TEMPLATE,
            many=FEWEST_IN_BARE_TEMPLATE,
        )
    )
    sizes = session.reused(
        relation("analysis/dedup/sizes", members=members, sentences=text.sentences, n=SHINGLE_WORDS)
    )

    def confirmed(pairs: Relation) -> Source:
        measured = relation(
            "analysis/dedup/confirmed",
            pairs=pairs,
            members=members,
            sizes=sizes,
            threshold=threshold,
            many=FEWEST_IN_BARE_TEMPLATE,
            n=SHINGLE_WORDS,
        )
        return session.reused(measured)

    # A copy's earliest candidate is usually its original, and then one check is enough.
    earliest = relation("analysis/dedup/earliest_pairs", candidates=candidates)
    at_once = confirmed(earliest)
    by_own_text = relation(
        "analysis/dedup/candidates",
        "own_candidates",
        buckets=relation("analysis/dedup/own_buckets", members=members),
    )
    others = relation(
        "analysis/dedup/other_pairs",
        candidates=stacked("all_candidates", [candidates, by_own_text]),
        earliest_pairs=earliest,
        confirmed=at_once,
        most=MOST_FURTHER_CHECKS,
    )
    return stacked("similar_pairs", [at_once, confirmed(others)])


def _shingles(text: Text, seed: int) -> tuple[Source, Sequence[Source]]:
    """The shingles of the whole text, and the same in shards of whole documents."""
    session = text.session
    codes = session.reused(
        relation("analysis/dedup/codes", spellings=text.spellings(Unit.WORD), seed=str(seed))
    )

    def of(shard: object) -> Relation:
        return relation(
            "analysis/dedup/shingles",
            tokens=text.tokens().stream,
            codes=codes,
            sentences=text.sentences,
            shard=shard,
            n=SHINGLE_WORDS,
        )

    count = session.engine.pieces(shards_for(text.sizes.tokens))
    if count == 1:
        whole = session.reused(of(None))
        return whole, [whole]
    size = text.corpus.sizes.sentences // count + 1
    ranges = relation("analysis/dedup/shards", sentences=text.sentences, sentences_per_shard=size)
    files = session.engine.gather(list(map(of, session.engine.rows(ranges))), "Reading 5-grams")
    return files, [Files([path]) for path in files.paths]
