"""Documents that are alike: MinHash proposes pairs, and each is then measured."""

from collections.abc import Sequence

from lmsql.core.choices import Unit
from lmsql.core.errors import option
from lmsql.core.notices import warn
from lmsql.corpus.shift import shards_for
from lmsql.corpus.texts import Text
from lmsql.engine.relations import Files, Relation, Source, relation, stacked

SHINGLE_WORDS = 5
BANDS = 32
MOST_BINS = 8
# How often a pair that is just at the threshold may share no bucket.
MISSED = 1e-4
_NOTABLE_CHANCE = 0.01
# Pages of one template are all candidates for each other, and each check reads two of them.
MOST_FURTHER_CHECKS = 12
# Text that this many different documents have is a template, such as a system prompt.
FEWEST_IN_TEMPLATE = 3
# A page with a line added is a copy of the bare page, unless this many documents have that page.
FEWEST_IN_BARE_TEMPLATE = 10
# More than the number of any document or sentence.
_OFFSET = 2**40


def chance_of_missing(similarity: float, bins: int) -> float:
    """That two documents differ somewhere in every band."""
    return (1 - similarity**bins) ** BANDS


def bins_for(threshold: float) -> int:
    """As many bins to a band as the threshold allows: each one keeps unlike documents apart."""
    allowed = range(1, MOST_BINS + 1)
    return max((k for k in allowed if chance_of_missing(threshold, k) <= MISSED), default=1)


def similar_pairs(text: Text, threshold: float, seed: int, against: Text | None = None) -> Source:
    """Pairs of a document and an `earlier` one, whose `similarity` reaches the threshold.

    A text that it is set `against` is read as if it came first, and has all the earlier ones.
    """
    session, sentences = text.session, text.sentences
    shingles, shards = _shingles(text, seed)
    if against:
        theirs, their_shards = _shingles(against, seed)
        shingles = _after(theirs, shingles, "shingle")
        shards = [*shards, *(_renumbered(shard, "shingle", _OFFSET) for shard in their_shards)]
        sentences = _after(against.sentences, sentences, "paragraph")

    def allowed(pairs: Source, column: str = "evidence", offset: int = 0) -> Source:
        across = relation("analysis/copies/across", pairs=pairs, column=column, offset=offset)
        return across if against else pairs

    buckets = [
        relation("analysis/copies/buckets", shingles=shard, bands=BANDS, bins=bins_for(threshold))
        for shard in shards
    ]
    candidates = session.reused(
        relation("analysis/copies/candidates", buckets=session.engine.combined(buckets, "Hashing"))
    )
    limits = {"threshold": threshold, "few": FEWEST_IN_TEMPLATE, "many": FEWEST_IN_BARE_TEMPLATE}
    members = session.reused(
        relation("analysis/copies/members", candidates=candidates, shingles=shingles, **limits)
    )
    sizes = session.reused(
        relation("analysis/copies/sizes", members=members, sentences=sentences, n=SHINGLE_WORDS)
    )

    def confirmed(pairs: Relation) -> Source:
        sources = {"pairs": pairs, "members": members, "sizes": sizes}
        return session.reused(
            relation("analysis/copies/confirmed", n=SHINGLE_WORDS, **sources, **limits)
        )

    # A copy's earliest candidate is usually its original, and then one check is enough.
    earliest = relation("analysis/copies/earliest_pairs", candidates=allowed(candidates))
    at_once = confirmed(earliest)
    own_buckets = relation("analysis/copies/own_buckets", members=members)
    by_own_text = relation("analysis/copies/candidates", "own_candidates", buckets=own_buckets)
    others = relation(
        "analysis/copies/other_pairs",
        candidates=allowed(stacked("all_candidates", [candidates, by_own_text])),
        earliest_pairs=earliest,
        confirmed=at_once,
        most=MOST_FURTHER_CHECKS,
    )
    return allowed(stacked("similar_pairs", [at_once, confirmed(others)]), "similarity", _OFFSET)


def _after(theirs: Source, ours: Source, column: str) -> Relation:
    both = [_renumbered(theirs, column, _OFFSET), _renumbered(ours, column, 0)]
    return stacked(f"both_{column}s", both)


def _renumbered(rows: Source, column: str, offset: int) -> Relation:
    return relation("analysis/copies/renumbered", rows=rows, column=column, offset=offset)


def _shingles(text: Text, seed: int) -> tuple[Source, Sequence[Source]]:
    """The shingles of the whole text, and the same in shards of whole documents."""
    session = text.session
    codes = session.reused(
        relation("analysis/copies/codes", spellings=text.spellings(Unit.WORD), seed=str(seed))
    )

    def of(shard: object) -> Relation:
        return relation(
            "analysis/copies/shingles",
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
    ranges = relation("analysis/copies/shards", sentences=text.sentences, sentences_per_shard=size)
    files = session.engine.gather(list(map(of, session.engine.rows(ranges))), "Reading 5-grams")
    return files, [Files([path]) for path in files.paths]


def warn_if_unsuited(text: Text, threshold: float, *, is_alone: bool) -> None:
    if is_alone and text.sizes.documents == 1:
        warn(
            f"'{text.label}' is one document, so it has no other to repeat. A document is a "
            f"file, a chapter under {option('chapters', True)}, or a row of a table such as JSON "
            "Lines."
        )
    if (kind := text.tokenizer.token_kind) != "word":
        warn(
            f"'{text.label}' is tokenized into {kind}s, so similarity is of {kind} 5-grams, which "
            "unlike texts share more often. For words, add it with "
            f"{option('tokenizer', 'words')}."
        )
    missed = chance_of_missing(threshold, bins_for(threshold))
    if missed > _NOTABLE_CHANCE:
        warn(f"MinHash may miss {missed:.0%} of the pairs that are only {threshold:g} alike.")
