"""Echoes: passages that two texts share, though words were changed, added or dropped.

As in the alignment of genes, short exact matches are seeds. Seeds that lie nearly in line are
chained, and the words around each chain are then compared one by one.
"""

from dataclasses import dataclass, replace
from functools import cached_property

from lmsql.analysis.copies.overlap import FEW_PLACES, Pair, Side, findings, quoted
from lmsql.core.errors import option
from lmsql.core.notices import counted, notice, warn
from lmsql.core.parameters import DataFrame
from lmsql.corpus.citations import citations
from lmsql.engine.relations import Relation, Source, numbered, relation
from lmsql.engine.session import Session, ranked

SEED_WORDS = 3
# An echo runs on over this many words that differ.
LONGEST_GAP = 5
# Words are compared in tiles of this many, and seeds up to two tiles apart are chained.
TILE = 16
# Up to this many tokens, every seed is followed up. Beyond, it takes two that do not overlap.
THOROUGH_TOKENS = 100_000
_RANKING = "score desc, place, against_place"


@dataclass(frozen=True)
class Echoes:
    """Those with at least as many shared words as the pair's n-grams have.

    Within one text an echo is found once, from the later document, unless there is a `min_share`.
    """

    pair: Pair
    min_share: float | None = None

    @property
    def session(self) -> Session:
        return self.pair.ours.text.session

    @property
    def _seed_words(self) -> int:
        return min(SEED_WORDS, self.pair.ours.n)

    @cached_property
    def _seeds(self) -> Source:
        pair, text = self.pair.with_n(self._seed_words), self.pair.ours.text
        if text.tokenizer.token_kind == "character":
            warn(
                f"'{text.label}' is tokenized into characters, too few of which are rare, so "
                f"echoes will be missed. Add it with {option('tokenizer', 'words')}."
            )
        both_ways = pair.is_self and bool(self.min_share)
        return pair.matched("analysis/echoes/seeds", few=FEW_PLACES, both_ways=both_ways)

    @cached_property
    def shared_words(self) -> Source:
        pair, keep, size = self.pair, self.session.reused, self._seed_words
        is_thorough = pair.ours.text.sizes.tokens <= THOROUGH_TOKENS
        span = 0 if is_thorough else min(size, pair.ours.n - size)
        chains = keep(_chained(self._seeds, 2 * TILE, drops_lone=span > 0))
        candidates = keep(
            relation("analysis/echoes/candidates", seeds=chains, least_span=span, tile=TILE)
        )

        def placed(side: Side, shifted: bool) -> Source:
            sources = {"lagged": replace(side, n=1).lagged(), "sentences": side.text.sentences}
            return keep(
                relation(
                    "analysis/echoes/placed", candidates=candidates, shifted=shifted, **sources
                )
            )

        sides = {"ours": placed(pair.ours, False), "theirs": placed(pair.theirs, True)}
        matches = relation("analysis/echoes/matches", candidates=candidates, **sides)
        chained = _chained(matches, LONGEST_GAP + 1, drops_lone=True)
        return keep(relation("analysis/echoes/shared_words", matches=chained, fewest=pair.ours.n))

    @cached_property
    def findings(self) -> Source:
        """As `overlap.findings`, for the documents of which `min_share` is copied."""
        sources = {"findings": findings(self.pair), "shared_words": self.shared_words}
        rows = relation("analysis/echoes/findings", "echoed", min_share=self.min_share, **sources)
        return self.session.reused(rows)

    @cached_property
    def copied(self) -> Source:
        """One row per such document."""
        sources = {"findings": self.findings, "against_sentences": self.pair.theirs.text.sentences}
        return self.session.reused(
            relation("analysis/echoes/copied", "copied_documents", **sources)
        )

    def strongest(self, top: int) -> DataFrame:
        session, ours, theirs = self.session, self.pair.ours, self.pair.theirs
        found = relation(
            "analysis/echoes/echoes",
            shared_words=self.shared_words,
            seeds=self._seeds,
            seed=self._seed_words,
            texts=[(side.tokens.counts, side.token_ids) for side in self.pair.sides],
            copied=self.copied if self.min_share else None,
        )
        echoes = session.reused(found)
        shown = session.reused(numbered(ranked(echoes, _RANKING, top), _RANKING, "line"))

        own, other = (
            relation("analysis/echoes/sides", shown=shown, is_theirs=each) for each in (False, True)
        )
        table = session.answer(
            relation(
                "analysis/echoes/by_passage",
                shown=shown,
                ours=quoted(ours.text, own, with_line=True),
                theirs=quoted(theirs.text, other, with_line=True),
                citations=citations(ours.text, own),
                against_citations=citations(theirs.text, other),
                documents=ours.text.table("documents"),
                against_documents=theirs.text.table("documents"),
            )
        )
        (total,) = session.engine.row(relation("engine/row_count", rows=echoes)).values()
        if total > table.height:
            notice(
                f"Showing the top {top:,} of {counted(total, 'echo', 'echoes')}. "
                f"{option('top', 0)} shows them all."
            )
        elif not total and not self.min_share:
            notice(f"No passages share {ours.n} words. A smaller {option('n')} finds shorter ones.")
        return table


def _chained(rows: Source, step: int, *, drops_lone: bool) -> Relation:
    """Rows that are nearly in line, and up to a step apart, in one `chain`."""

    def broken(rows: Source, column: str, step: int) -> Relation:
        return relation(
            "analysis/echoes/chains", rows=rows, column=column, step=step, drops_lone=drops_lone
        )

    # Rows from elsewhere in the two documents may have bridged a jump in the first pass.
    return broken(broken(broken(rows, "shift", LONGEST_GAP), "place", step), "shift", LONGEST_GAP)
