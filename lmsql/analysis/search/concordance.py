"""The `concordance` command: matches in their original context."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property

from lmsql.analysis.search.matches import Search
from lmsql.analysis.search.patterns import Series, Test, Token
from lmsql.analysis.search.quoting import quoted_lines
from lmsql.core.choices import Punctuation, TokenSelection
from lmsql.corpus.texts import Text, Tokens
from lmsql.engine.relations import Relation, Source, relation, stacked, values

WIDTH, TOP = 60, 50


def contexts(
    text: Text, phrases: Sequence[Sequence[str]], selection: TokenSelection, most: int
) -> Relation:
    """Up to `most` uses of each phrase, spread through the text. Its words are taken literally."""
    distinct = list(dict.fromkeys(map(tuple, phrases))) or [("",)]
    by_length = [
        _uses(text, [phrase for phrase in distinct if len(phrase) == length], selection)
        for length in sorted(set(map(len, distinct)))
    ]
    listed = [[number, " ".join(phrase)] for number, phrase in enumerate(distinct, 1)]
    numbered = values("phrases", {"phrase": "integer", "value": "varchar"}, listed)
    return spread_lines(text, stacked("uses", by_length), numbered, most)


def spread_lines(text: Text, matches: Source, phrases: Source, most: int) -> Relation:
    """Up to `most` of the matches of each `value` in `phrases`, with the `count` of them all."""
    shown = relation(
        "analysis/concordance/spread_matches", matches=matches, phrases=phrases, most=most
    )
    return quoted_lines(text, shown, WIDTH, has_value=True)


def _uses(text: Text, phrases: Sequence[Sequence[str]], selection: TokenSelection) -> Relation:
    """Every run that has, in each place, a word that one of the phrases has there."""
    places = (
        Test(selection.unit, tuple(sorted(set(words)))) for words in zip(*phrases, strict=True)
    )
    skips_marks = selection.punctuation is Punctuation.DROP
    search = Search(text, Series(tuple(map(Token, places))), skips_marks)
    return search.values(selection.unit, search.matches())


@dataclass(frozen=True)
class Neighbours:
    text: Text
    selection: TokenSelection
    by_pos: bool = False

    @cached_property
    def alphabet(self) -> Relation:
        return relation(
            "analysis/neighbours/alphabet", spellings=self._tokens.spellings, by_pos=self.by_pos
        )

    def rows(self, back: int, ahead: int) -> Relation:
        """A new relation for each use, so that it streams: a shared one is held in memory."""
        return relation(
            "analysis/neighbours/neighbours",
            alphabet=self.alphabet,
            tokens=self._tokens.stream,
            subset=self.text.subset,
            punctuation=self.selection.punctuation,
            back=back,
            ahead=ahead,
        )

    @cached_property
    def _tokens(self) -> Tokens:
        return self.text.tokens(self.selection.unit, with_pos=self.by_pos)
