"""Keywords: how typical each word or n-gram is of one text against others."""

from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import Literal

from lmsql.analysis.sides import Labelling
from lmsql.core.errors import option
from lmsql.core.notices import counted, notice, some, warn
from lmsql.core.parameters import DataFrame
from lmsql.corpus.ngrams import Counting
from lmsql.corpus.shift import Shift
from lmsql.corpus.texts import Text
from lmsql.engine.relations import Relation, Source, relation, stacked
from lmsql.engine.session import ranked

# A difference is significant if its q-value is under this.
LEVEL = 0.05
# A text with fewer documents than this is divided into blocks. The shortest text gets this many,
# or up to twice as many if each is still CHAPTER long. Both lengths below are in tokens.
FEWEST_PARTS = 10
SMALLEST_BLOCK, CHAPTER = 100, 4000
# Rarer n-grams cannot be significant, and would only add to the number of tests.
FEWEST_USES = 5
# The values of t at which Chernoff's bound is tried. The more parts, the smaller the best one.
STEPS = [2.0**power for power in range(-7, 4)]

RANKING = "g2 desc, word"
_TOO_SHORT = (
    f"Any difference may be chance: a side needs {2 * SMALLEST_BLOCK} tokens or {FEWEST_PARTS} "
    "documents."
)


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

    @property
    def noun(self) -> str:
        return "word" if self.counting.n == 1 else "n-gram"

    @cached_property
    def lexicon(self) -> Relation:
        spellings = [text.spellings(self.counting.selection.unit) for text in self.texts]
        return relation("analysis/keywords/lexicon", spellings=stacked("all_spellings", spellings))

    @cached_property
    def measures(self) -> Source:
        n, sizes = self.counting.n, self._part_sizes
        given = {"uses": self._uses, "part_sizes": sizes, "steps": STEPS, "n": n}
        spreads = relation("analysis/keywords/spreads", fewest_uses=FEWEST_USES, **given)
        tests = relation(
            "analysis/keywords/tests", spreads=spreads, only_first=not self.by_side, **given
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

        A side's typical words are commoner there; its notable ones occur there or are significant.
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
        named = relation(
            "corpus/counts/with_words", ngrams=spread, types=self.lexicon, n=n, labels=None
        )
        return relation(
            "analysis/keywords/keywords", "keyword_list", ngrams=named, by_side=self.by_side, n=n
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


def keywords_of_pair(
    texts: Sequence[Text], counting: Counting, level: float | None, top: int
) -> DataFrame:
    """The `top` rows, half from each text. With a `level`, only those that are significant."""
    session = texts[0].session
    keyness = Keyness(texts, counting, keep=session.reused)
    rows = session.reused(keyness.listed(level, or_untested=True))
    shown = relation("analysis/keywords/balanced", keywords=rows, top=top) if top else rows
    table = session.answer(ranked(shown, RANKING, 0))
    if top:
        warn_of_stops(zip(table["word"], table["g2"] > 0, strict=True))
    tally = session.engine.row(relation("analysis/keywords/tally", keywords=rows))
    listed, noun = tally["listed"], keyness.noun
    if listed and not tally["tested"]:
        warn(f"The texts are too short to test, so q_value is empty. {_TOO_SHORT}")
    if not listed:
        _explain_empty(keyness, level)
    elif listed > table.height and level and tally["tested"]:
        notice(
            f"Showing {table.height:,} of the {listed:,} significant {noun}s (q_value under "
            f"{level}). {option('top', listed)} shows them. {option('all', True)} adds those "
            "that come in bursts, as names do."
        )
    elif listed > table.height:
        notice(
            f"Showing {table.height:,} of {listed:,} {noun}s. {option('top', 0)} shows them all."
        )
    return table


def keywords_of_groups(
    groups: Labelling, counting: Counting, level: float | None, top: int
) -> DataFrame:
    """The `top` rows of each group, against the rest of its text."""
    session, in_order = groups.text.session, groups.in_order
    keyness = Keyness([groups.text], counting, groups.rows, by_side=True, keep=session.reused)
    rows = keyness.listed(level, or_untested=True, only="typical" if top else "notable", top=top)
    places = [in_order.index(label) for label in groups.labels]
    table = session.answer(
        relation("analysis/keywords/by_group", keywords=rows, labels=groups.labels, places=places)
    )
    untested = table.filter(table["q_value"].is_null())["label"].unique(maintain_order=True)
    if untested.len():
        warn(f"Too short to test, so q_value is empty: {some(untested.to_list())}. {_TOO_SHORT}")
    if table.is_empty():
        _explain_empty(keyness, level)
    elif without := [label for label in in_order if label not in table["label"].unique()]:
        notice(
            f"No {keyness.noun} is significantly typical of {some(without)}. "
            f"{option('all', True)} lists the strongest anyway."
        )
    if top and top in table["label"].unique_counts():
        notice(f"Showing the top {top:,} of each group. {option('top', 0)} shows them all.")
    return table


def _explain_empty(keyness: Keyness, level: float | None) -> None:
    if level:
        why = why_none_is_significant([keyness], keyness.noun)
        notice(f"{why} {option('all', True)} lists the largest differences anyway.")
    else:
        notice(
            f"There is no {keyness.noun} to list. Try a smaller {option('n')} or "
            f"{option('min_count')}, or no {option('stopwords')}."
        )


def offsets(text: Text, number: int = 0, labels: Source | None = None) -> Relation:
    return relation(
        "analysis/keywords/offsets", sentences=text.sentences, number=number, labels=labels
    )


def why_none_is_significant(lists: Sequence[Keyness], noun: str) -> str:
    rows = [each.texts[0].session.engine.row(each.evidence()) for each in lists]
    evidence = {key: sum(row[key] for row in rows) for key in rows[0]}
    if evidence["significant"]:
        return (
            f"The filters remove every significant {noun}. Loosen {option('min_count')} or "
            f"{option('stopwords')}."
        )
    opening = f"No {noun}'s difference is significant (q_value under {LEVEL}):"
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


def warn_of_stops(keywords: Iterable[tuple[str, object]]) -> None:
    """Of words that are typical of one side with a stop, and of another without it."""
    sides = dict(keywords)
    bare = [word for word, side in sides.items() if word and sides.get(f"{word}.", side) != side]
    warn_of_pairs(
        [(f"{word}.", word) for word in bare],
        "differ only in a stop, which may be the editions' doing and not the authors'. "
        f"{option('stopwords', 'FILE')} leaves words out.",
    )


def warn_of_pairs(pairs: list[tuple[str, str]], fault: str) -> None:
    if pairs:
        more = len(set(map(frozenset, pairs))) - 1
        others = f" (and {counted(more, 'other pair')})" if more else ""
        warn(f"'{pairs[0][0]}' and '{pairs[0][1]}'{others} {fault}")
