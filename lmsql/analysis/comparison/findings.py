"""The few sentences that open a comparison, and its warnings. Each is read off a section's table.

A difference is named only if it is large enough to matter, and holds over the samples.
"""

from __future__ import annotations

import itertools
import math
from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from statistics import NormalDist
from typing import Any

from lmsql.analysis.comparison.keyword_sections import KeywordSections
from lmsql.analysis.keyness import LEVEL
from lmsql.core.errors import invocation
from lmsql.core.notices import counted, warn
from lmsql.core.parameters import DataFrame
from lmsql.corpus.texts import Text

Row = dict[str, Any]

_FEWEST_SENTENCES = 30
_FEWEST_WORDS = 5000
_FEWEST_PREDICTIONS = 500
_FEWEST_USES = 10
_NAMED_WORDS = 4
# Sentence length, diversity and speech.
_TESTED_MEASURES = 3
# A difference whose ratio is under these is too slight to report.
_SLIGHT_SIZE, _SLIGHT_LENGTH, _SLIGHT_DIVERSITY, _SLIGHT_PERPLEXITY = 1.5, 1.1, 1.03, 1.2
_SLIGHT_DELTA = 1.1
# The same for a difference of two shares.
_SLIGHT_SPEECH = 0.1

# Texts whose Jensen-Shannon divergence passes this have hardly a word in common.
_UNLIKE_BITS = 0.8
# A model whose perplexity is under this share of the text's own model's has read the text.
_FAMILIAR = 0.5


@dataclass(frozen=True)
class Findings:
    """`table` gives a section by its name."""

    table: Callable[[str], DataFrame]
    speech: DataFrame | None
    keys: KeywordSections

    def sentences(self) -> list[str]:
        sides, keywords = self.table("summary").to_dicts(), self.table("keywords")
        distinct = set(keywords.filter("significant")["text"])
        tested = {
            "words": list(_keywords(keywords, [side["text"] for side in sides])),
            "sentence length": list(_sentences(sides)),
            "range of vocabulary": list(_diversity(sides)),
        }
        if self.speech is not None:
            tested["share of speech"] = list(_speech(self.speech.to_dicts()))
        found = [_sizes(sides), *itertools.chain(*tested.values())]
        # These have no test of their own over the samples, so the texts must be known to differ.
        if distinct:
            found += self._next_words()
            # A text's own model has read the same works, which says nothing of other works.
            if not self.keys.words.samples.are_works:
                found += _surprise(self.table("cross_perplexity"), distinct)
            found += _closest(self.table("distances"), sides, distinct)
        shortest = min(sides, key=lambda side: side["words"])
        if shortest["words"] < _FEWEST_WORDS:
            found.append(
                f"With {counted(shortest['words'], 'word')}, {shortest['text']} is too short for "
                "firm conclusions: differences in the tables may be chance."
            )
        elif unshown := [name for name, said in tested.items() if not said]:
            found.append(f"No difference was shown in their {_joined(unshown, 'or')}.")
        return found

    def _next_words(self) -> Iterator[str]:
        """The leaders must differ, and one of them be significantly its own text's."""
        words, table = self.keys.words, self.table("next_words")
        lists = [rows.to_dicts() for rows in table.partition_by("text", maintain_order=True)]
        firsts = [rows[0] for rows in lists if rows[0]["count"] >= _FEWEST_USES and _leads(rows)]
        if len({row["word"] for row in firsts}) < 2 or len(lists) > 3:
            return
        after = words.history(next(iter(words.texts.values())), words.selection)
        if any(self.keys.is_typical([*after, row["word"]], row["text"]) for row in firsts):
            each = [f"“{row['word']}” in {row['text']} ({row['count']:,} times)" for row in firsts]
            yield f"The commonest word after “{words.after}” is {_joined(each)}."


def _sizes(sides: list[Row]) -> str:
    short, long = _extremes(sides, "words")
    if len(sides) > 2:
        return (
            f"The {len(sides)} texts run from {counted(short['words'], 'word')} "
            f"({short['text']}) to {long['words']:,} ({long['text']})."
        )
    if short["words"] and long["words"] >= _SLIGHT_SIZE * short["words"]:
        return (
            f"At {long['words']:,} words, {long['text']} is "
            f"{long['words'] / short['words']:,.1f} times as long as {short['text']} "
            f"({short['words']:,})."
        )
    first, second = sides
    return (
        f"There are {counted(first['words'], 'word')} in {first['text']} and "
        f"{second['words']:,} in {second['text']}."
    ).replace("There are 1 word ", "There is 1 word ", 1)


def _keywords(keywords: DataFrame, texts: Sequence[str]) -> Iterator[str]:
    named = _NAMED_WORDS if len(texts) < 4 else 2
    lists = [
        (rows["text"][0], _listed(rows["word"].head(named).to_list()))
        for rows in keywords.filter("significant").partition_by("text", maintain_order=True)
    ]
    if lists:
        (first, words), *others = lists
        rest = "".join(f"; of {name}, {theirs}" for name, theirs in others)
        yield f"The words most typical of {first}: {words}{rest}."
        yield from none_typical(keywords, texts, "word")


def none_typical(keywords: DataFrame, texts: Sequence[str], noun: str) -> Iterator[str]:
    """A sentence on the texts that have no significant row, if there are any."""
    if lacking := [text for text in texts if text not in keywords.filter("significant")["text"]]:
        yield f"No {noun} is significantly typical of {_joined(lacking, 'or')}."


def _sentences(sides: list[Row]) -> Iterator[str]:
    measured = [side for side in sides if side["sentences"] >= _FEWEST_SENTENCES]
    if ends := _apart(measured, "mean_sentence_words", _SLIGHT_LENGTH):
        low, high = ends
        degree = "longest" if len(measured) == len(sides) > 2 else "longer"
        yield (
            f"Sentences are {degree} in {high['text']}: {high['mean_sentence_words']:.1f} words "
            f"on average, against {low['mean_sentence_words']:.1f} in {low['text']}."
        )


def _diversity(sides: list[Row]) -> Iterator[str]:
    measured = [side for side in sides if side["words"] >= _FEWEST_WORDS]
    if ends := _apart(measured, "diversity", _SLIGHT_DIVERSITY):
        low, high = ends
        degree = "most" if len(measured) == len(sides) > 2 else "more"
        window = high["diversity_window"]
        yield (
            f"The vocabulary is {degree} varied in {high['text']}: "
            f"{high['diversity'] * window:.0f} distinct words in every {window:,}, against "
            f"{low['diversity'] * window:.0f} in {low['text']}."
        )


def _speech(sides: list[Row]) -> Iterator[str]:
    measured = [side for side in sides if side["words"] >= _FEWEST_WORDS]
    if (ends := _apart(measured, "share")) and ends[1]["share"] - ends[0][
        "share"
    ] >= _SLIGHT_SPEECH:
        low, high = ends
        yield (
            f"Speech is {high['share']:.0%} of the words of {high['text']}, against "
            f"{low['share']:.0%} in {low['text']}."
        )


def _leads(rows: list[Row]) -> bool:
    """Whether the first of a list, which `top` may have shortened, is known not to be tied."""
    return bool(rows[0]["count"] > rows[1]["count"] if rows[1:] else rows[0]["share"] > 0.5)


def _surprise(perplexities: DataFrame, distinct: set[str]) -> Iterator[str]:
    rows = [row for row in perplexities.to_dicts() if row["predictions"] >= _FEWEST_PREDICTIONS]
    own = {row["tested_on"]: row["perplexity"] for row in rows if _is_own(row)}
    across = [
        row for row in rows if not _is_own(row) and distinct & {row["trained_on"], row["tested_on"]}
    ]
    gaps = [(row["perplexity"] / own[row["tested_on"]], row) for row in across]
    if not gaps:
        return
    ratio, row = max(gaps, key=lambda gap: gap[0])
    if ratio >= _SLIGHT_PERPLEXITY and row["training_tokens"] >= _FEWEST_WORDS:
        yield (
            f"A model of {row['trained_on']} finds {row['tested_on']} {ratio:,.1f} times as hard "
            f"to predict as that text's own model does (perplexity {row['perplexity']:,.0f} "
            f"against {own[row['tested_on']]:,.0f}), after equal training."
        )


def _is_own(row: Row) -> bool:
    return bool(row["trained_on"] == row["tested_on"])


def _closest(distances: DataFrame, sides: list[Row], distinct: set[str]) -> Iterator[str]:
    if len(sides) < 3 or any(side["words"] < _FEWEST_WORDS for side in sides):
        return
    pairs = distances.drop_nulls("burrows_delta").sort("burrows_delta").to_dicts()
    if len(pairs) < 2 or pairs[1]["burrows_delta"] <= _SLIGHT_DELTA * pairs[0]["burrows_delta"]:
        return
    if {side["text"] for side in sides} <= distinct | {pairs[0]["text_a"], pairs[0]["text_b"]}:
        yield (
            f"The closest in style are {pairs[0]['text_a']} and {pairs[0]['text_b']}: Burrows's "
            f"Delta is {pairs[0]['burrows_delta']:.2f}, and {pairs[1]['burrows_delta']:.2f} or "
            "more for every other pair."
        )


def _extremes(sides: list[Row], measure: str) -> tuple[Row, Row]:
    ordered = sorted(sides, key=lambda side: side[measure])
    return ordered[0], ordered[-1]


def _apart(sides: list[Row], measure: str, slight: float = 1) -> tuple[Row, Row] | None:
    """The lowest and the highest text, if they differ by more than their margins allow."""
    margin = f"{measure}_margin"
    known = [side for side in sides if side[margin] is not None]
    if len(known) < 2:
        return None
    low, high = _extremes(known, measure)
    # The largest of many differences is inflated by chance, so each gets a share of the risk.
    quantile = NormalDist().inv_cdf
    tests = _TESTED_MEASURES * math.comb(len(known), 2)
    widening = quantile(LEVEL / 2 / tests) / quantile(LEVEL / 2)
    chance = widening * math.hypot(low[margin], high[margin])
    is_clear = high[measure] >= slight * low[measure] and high[measure] - low[measure] > chance
    return (low, high) if is_clear else None


def _listed(words: Sequence[str]) -> str:
    return _joined([f"“{word}”" for word in words])


def _joined(items: Sequence[str], link: str = "and") -> str:
    return f" {link} ".join(filter(None, [", ".join(items[:-1]), items[-1]]))


def warn_of_caveats(sides: Mapping[str, Text], tables: Mapping[str, DataFrame]) -> None:
    """Each check needs its section, and is left out with it."""
    if (words := tables.get("rank_frequency")) is not None:
        # A file was checked as it was read.
        for name, text in sides.items():
            if text.is_stored and text.tokenizer.warn_if_unsuited(words.filter(text=name)["word"]):
                break
    long = {name for name, text in sides.items() if text.sizes.words >= _FEWEST_WORDS}
    if (distances := tables.get("distances")) is not None:
        rows = distances["text_a", "text_b", "jensen_shannon"].rows()
        _warn_of_pairs(
            [(a, b) for a, b, bits in rows if {a, b} <= long and bits > _UNLIKE_BITS],
            "have hardly a word in common. If their languages differ, the findings describe the "
            "languages, and not the texts.",
        )
    if (perplexities := tables.get("cross_perplexity")) is not None:
        rows = perplexities["trained_on", "tested_on", "perplexity"].rows()
        own = {b: figure for a, b, figure in rows if a == b}
        _warn_of_pairs(
            [(a, b) for a, b, figure in rows if {a, b} <= long and figure < _FAMILIAR * own[b]],
            "seem to share passages: a model of one predicts the other far better than the "
            f"other's own model does. {invocation('overlap')} finds them.",
        )


def _warn_of_pairs(pairs: list[tuple[str, str]], fault: str) -> None:
    if pairs:
        more = len(set(map(frozenset, pairs))) - 1
        others = f" (and {counted(more, 'other pair')})" if more else ""
        warn(f"'{pairs[0][0]}' and '{pairs[0][1]}'{others} {fault}")
