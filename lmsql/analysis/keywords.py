"""How typical each word or n-gram is of one text against others."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import Literal

from lmsql.core.errors import option
from lmsql.core.notices import counted
from lmsql.corpus.ngrams import Counting
from lmsql.corpus.shift import Shift
from lmsql.corpus.texts import Text
from lmsql.engine.base import Row
from lmsql.engine.relations import Relation, Source, relation, stacked

# A difference is significant if its q-value is under this.
LEVEL = 0.05
# A text with fewer documents than this is divided into blocks. The shortest text gets this many,
# or up to twice as many if each is still CHAPTER long. Both lengths below are in tokens.
FEWEST_PARTS = 10
SMALLEST_BLOCK, CHAPTER = 100, 4000
# Rarer n-grams cannot hold up, and would only add to the number of tests.
FEWEST_USES = 5
# The values of t at which Chernoff's bound is tried. The more parts, the smaller the best one.
STEPS = [2.0**power for power in range(-7, 4)]

RANKING = "g2 desc, word"


@dataclass(frozen=True)
class Keyness:
    """Each side against the others. The sides are the texts, or with `labels` the groups of one,
    and count from 0. The queries use only the texts' tables, so a catalog file can swap those.
    """

    texts: Sequence[Text]
    counting: Counting
    labels: Source | None = None
    # Whether every side is wanted, or only the first.
    by_side: bool = False
    keep: Callable[[Relation], Source] = lambda rows: rows

    @cached_property
    def lexicon(self) -> Relation:
        spellings = [text.spellings(self.counting.selection.unit) for text in self.texts]
        return relation("analysis/keywords/lexicon", spellings=stacked("all_spellings", spellings))

    @cached_property
    def measures(self) -> Source:
        n, sizes = self.counting.n, self._part_sizes
        given = {"uses": self._uses, "steps": STEPS, "n": n}
        tests = relation(
            "analysis/keywords/tests",
            spreads=relation(
                "analysis/keywords/spreads", part_sizes=sizes, fewest_uses=FEWEST_USES, **given
            ),
            sides=relation("analysis/keywords/sides", "side_sizes", part_sizes=sizes),
            only_first=not self.by_side,
            **given,
        )
        q_values = relation("engine/q_values", tests=tests, family="side")
        return self.keep(relation("analysis/keywords/measures", q_values=q_values, n=n))

    def listed(
        self,
        level: float | None = None,
        *,
        or_untested: bool = False,
        only: Literal["typical", "notable"] | None = None,
        top: int = 0,
    ) -> Relation:
        """The measures in words, filtered. With a `level`, only those whose q-value is under it.

        A side's typical words are commoner there; its notable ones occur there, or hold up.
        """
        n = self.counting.n
        chosen = relation(
            "analysis/keywords/chosen",
            measures=self.measures,
            lexicon=self.lexicon,
            level=level,
            usual_level=LEVEL,
            or_untested=or_untested,
            only=only,
            top=top,
            **vars(self.counting),
        )
        spread = relation(
            "analysis/keywords/dispersions", "dispersed", chosen=chosen, uses=self._uses, n=n
        )
        spelt = relation("corpus/counts/spelt", ngrams=spread, types=self.lexicon, n=n)
        return relation(
            "analysis/keywords/keywords", "keyword_list", spelt=spelt, by_side=self.by_side, n=n
        )

    def evidence(self) -> Relation:
        return relation(
            "analysis/keywords/evidence",
            measures=self.measures,
            fewest_uses=FEWEST_USES,
            level=LEVEL,
            by_side=self.by_side,
            n=self.counting.n,
        )

    @cached_property
    def _part_counts(self) -> Source:
        # Both are kept so that the engine knows they are small, and does not hash the tokens.
        places = [self.keep(offsets(text, i, self.labels)) for i, text in enumerate(self.texts)]
        divisions = self.keep(
            relation(
                "analysis/keywords/divisions",
                offsets=stacked("all_offsets", places),
                fewest_parts=FEWEST_PARTS,
                smallest_block=SMALLEST_BLOCK,
                chapter=CHAPTER,
            )
        )
        each = [
            relation(
                "analysis/keywords/part_counts",
                shifted=self._shifted(text),
                offsets=own,
                divisions=divisions,
                n=self.counting.n,
            )
            for text, own in zip(self.texts, places, strict=True)
        ]
        return self.keep(stacked("all_part_counts", each))

    @cached_property
    def _part_sizes(self) -> Relation:
        return relation("analysis/keywords/part_sizes", part_counts=self._part_counts)

    @cached_property
    def _uses(self) -> Relation:
        counts, sizes = self._part_counts, self._part_sizes
        return relation(
            "analysis/keywords/uses", part_counts=counts, part_sizes=sizes, n=self.counting.n
        )

    def _shifted(self, text: Text) -> Relation:
        shift = Shift.of(text, self.counting.selection, self.lexicon, self.counting.n, False)
        if self.counting.n > 1:
            return shift.rows()
        tokens = text.tokens(self.counting.selection.unit).rows
        return relation("analysis/keywords/running_ids", tokens=tokens, token_ids=shift.token_ids)


def offsets(text: Text, number: int = 0, labels: Source | None = None) -> Relation:
    return relation(
        "analysis/keywords/offsets", sentences=text.sentences, number=number, labels=labels
    )


def why_none_holds(evidence: Row, noun: str) -> str:
    """The reason, from a row of `Keyness.evidence`."""
    if evidence["holding"]:
        return (
            f"The filters remove every {noun} that holds up. Loosen {option('min_count')} or "
            f"{option('stopwords')}."
        )
    opening = f"No {noun}'s difference holds up (q_value under {LEVEL}):"
    if evidence["untestable"]:
        return f"{opening} a text needs {2 * SMALLEST_BLOCK} tokens to be tested."
    if not evidence["tested"]:
        return f"{opening} none is used {FEWEST_USES} times, so the texts are too short."
    if differing := evidence["differing"]:
        return (
            f"{opening} the counts of {counted(differing, noun)} differ much, but their uses fall "
            "in too few of the texts' documents or blocks."
        )
    return f"{opening} their counts differ no more than chance allows in texts of this length."
