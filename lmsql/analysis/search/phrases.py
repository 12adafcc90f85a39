"""A typed phrase as a pattern, and the hints for one that is not found."""

from __future__ import annotations

import re
from collections.abc import Sequence
from dataclasses import dataclass, replace

from lmsql.analysis.search.matches import Search
from lmsql.analysis.search.patterns import (
    IS_MARK,
    Condition,
    Joined,
    Not,
    Series,
    Test,
    Token,
    literal,
)
from lmsql.core.choices import Punctuation, TokenSelection, Unit
from lmsql.core.errors import invocation, option, require
from lmsql.core.notices import counted, notice, warn
from lmsql.corpus.query_tokens import typed_lists, typed_words
from lmsql.corpus.texts import Text
from lmsql.engine.relations import relation, values

LONGEST_PHRASE = 50
AS_CQL = option("cql", True)
# Letters without case. One stands in for `*`, so that the tokenizer keeps it inside its word.
_STAND_INS = "ǂǁǀǃʔ"
_PROSE_MARKS = ".,;:!?…\"'“”‘’«»()[]—"
_STOPPED = re.compile(r"(?<![\w.'’*])[^\W\d_]+\.(?!\w)")
_SENTENCE_END = re.compile(r"[.!?…。！？؟।]\W*[\w*]")


@dataclass(frozen=True)
class Word:
    """A word of a phrase. One with a wildcard has a `regex`."""

    form: str
    regex: str | None = None


@dataclass(frozen=True)
class Phrase:
    text: Text
    selection: TokenSelection
    words: Sequence[Word]
    across: bool = False

    @classmethod
    def typed(
        cls, text: Text, selection: TokenSelection, typed: str, across: bool = False
    ) -> Phrase:
        """Its marks are sought too, unless punctuation is dropped."""
        (phrase,) = cls.all_typed(text, selection, [typed], across)
        words = phrase.words
        require(
            bool(words),
            f"'{typed}' has no word to look for. Give one, or for a mark use "
            f"{option('punctuation', 'keep')}.",
        )
        require(
            len(words) <= LONGEST_PHRASE,
            f"The phrase has {len(words):,} tokens. Shorten it to {LONGEST_PHRASE} or fewer.",
        )
        if drops_marks(text, selection, typed):
            warn(
                f"{option('punctuation', 'drop')} takes the marks out of '{typed}', so this is "
                f"the answer for '{phrase._quoted}'. {option('punctuation', 'break')} seeks them."
            )
        text.tokenizer.mention_spacing(typed)
        return phrase

    @classmethod
    def all_typed(
        cls, text: Text, selection: TokenSelection, typed: Sequence[str], across: bool = False
    ) -> list[Phrase]:
        """As `typed`, unchecked, for many at once."""
        require(
            text.tokenizer.has_plain_forms or "*" not in "".join(typed),
            f"'{text.label}' is tokenized into subwords, so * cannot stand for part of a word. "
            f'Match their spellings with {AS_CQL}, as in "Ġmon.*", or add the text with '
            f"{option('tokenizer', 'words')}.",
        )
        star = next((each for each in _STAND_INS if each not in "".join(typed)), _STAND_INS[0])
        starred = [each.replace("*", star) for each in _with_abbreviations(text, selection, typed)]
        wholes = parts = typed_lists(starred, text.tokenizer, unbroken(selection))
        if selection.unit.is_derived:  # Part of a word has no lemma or stem.
            parts = typed_lists(
                starred, text.tokenizer, unbroken(replace(selection, unit=Unit.WORD))
            )

        def word_of(whole: str | None, part: str | None) -> Word:
            assert whole is not None and part is not None
            if star not in part:
                return Word(whole)
            return Word(part.replace(star, "*"), ".*".join(map(literal, part.split(star))))

        pairs = zip(wholes, parts, strict=True)
        return [cls(text, selection, list(map(word_of, *pair)), across) for pair in pairs]

    @property
    def pattern(self) -> Series:
        return Series(tuple(Token(self._condition(word)) for word in self.words))

    @property
    def search(self) -> Search:
        # One word has nothing between its ends to skip.
        skips = self.selection.punctuation is Punctuation.DROP and len(self.words) > 1
        return Search(self.text, self.pattern, skips, self.across)

    def report(self, matches: int) -> None:
        """Say where else it occurs, and if it never does, name a near spelling that does."""
        may_cross = not matches or _SENTENCE_END.search(self._quoted)
        if not (may_cross and self._mention_across()) and not matches:
            notice(f"'{self._quoted}' does not occur in '{self.text.label}'.{self._hint()}")
        self._mention_abbreviated(matches)

    def _condition(self, word: Word) -> Condition | None:
        unit, keeps_marks = self.selection.unit, self.selection.punctuation is Punctuation.KEEP
        if word.regex is None:
            return Test(unit, (word.form,))
        if word.regex == ".*":
            return None if keeps_marks else Not(IS_MARK)
        units = [unit, Unit.WORD] if unit.is_derived else [unit]
        fits = Joined("or", tuple(Test(each, regex=word.regex) for each in units))
        # What has a letter or a digit is no mark.
        is_word = keeps_marks or any(map(str.isalnum, word.form))
        return fits if is_word else Joined("and", (fits, Not(IS_MARK)))

    @property
    def _quoted(self) -> str:
        return self.text.tokenizer.spell([word.form for word in self.words])

    def _count(self) -> int:
        return int(self.search.tally()["matches"])

    def _hint(self) -> str:
        forms = [word.form for word in self.words]
        if set(forms[1::2]) == {","} and all(map(str.isalpha, forms[::2])):
            either = "|".join(forms[::2])
            return f' For any one of those words, seek the pattern "{either}" with {AS_CQL}.'
        typed = [[word.form] for word in self.words if not word.regex]
        near = relation(
            "analysis/search/near_words",
            sought=values("sought", {"word": "varchar"}, typed),
            word_counts=self.text.word_counts(unbroken(self.selection)),
        )
        nearest = {row["typed"]: Word(row["word"]) for row in self.text.session.engine.rows(near)}
        mended = replace(self, words=[nearest.get(word.form, word) for word in self.words])
        if nearest and mended._count():
            return f" Did you mean '{mended._quoted}'?"
        if self.selection.punctuation is not Punctuation.DROP and len(self.words) > 1:
            dropped = replace(self, selection=replace(self.selection, punctuation=Punctuation.DROP))
            if dropped._count():
                return f" It does with punctuation inside: use {option('punctuation', 'drop')}."
            if replace(dropped, across=True)._count():
                return " Its words do follow each other, over the end of a sentence."
        return ""

    def _mention_across(self) -> bool:
        """Say so if it runs over the end of a sentence somewhere. True if it does."""
        if len(self.words) == 1 or self.across:
            return False
        found = replace(self, across=True).search.tally()
        if found["crossing"]:
            notice(
                f"'{self._quoted}' runs over the end of a sentence "
                f"{counted(found['crossing'], 'time')}, first from sentence "
                f"{found['first_crossing']}. {invocation('concordance', across=True)} shows "
                "that."
            )
        return bool(found["crossing"])

    def _mention_abbreviated(self, matches: int) -> None:
        """An abbreviation's period is part of its token, so "mr" does not find "Mr."."""

        def stopped(word: Word) -> Word:
            longer = f"{word.form}."
            selection = replace(unbroken(self.selection), unit=Unit.WORD)
            found = typed_words(f"{longer.capitalize()} X", self.text.tokenizer, selection)
            return Word(longer) if found[:1] == [longer] and not word.regex else word

        def bare(word: Word) -> Word:
            is_short = word.form.endswith(".") and word.form[:-1].isalpha()
            return Word(word.form[:-1]) if is_short and not matches else word

        for how, changed in (("With", stopped), ("Without", bare)):
            mended = replace(self, words=list(map(changed, self.words)))
            if mended.words != list(self.words) and (count := mended._count()):
                notice(f"{how} its stop, '{mended._quoted}' occurs {counted(count, 'time')}.")


def _with_abbreviations(text: Text, selection: TokenSelection, typed: Sequence[str]) -> list[str]:
    """The tokenizer knows "Mr." by its capital, but a search that ignores case must find "mr.".

    So a word and its stop get a capital if the text has them as one token more often than apart.
    """
    stopped = {word for each in typed for word in _STOPPED.findall(each) if word.islower()}
    if not stopped or selection.unit is Unit.FORM or selection.unit.is_tag:
        return list(typed)
    words, listed = TokenSelection(Unit.WORD, Punctuation.KEEP), sorted(stopped)
    as_typed, capitalized = (
        typed_lists([f"{recased(word)} X" for word in listed], text.tokenizer, words)
        for recased in (str, str.capitalize)
    )
    doubtful = [
        [word]
        for word, own, other in zip(listed, as_typed, capitalized, strict=True)
        if other[:1] == [word] != own[:1]
    ]
    usual = (
        relation(
            "analysis/search/abbreviations",
            sought=values("sought", {"word": "varchar"}, doubtful),
            word_counts=text.word_counts(words),
        )
        if doubtful
        else None
    )
    known = {row["word"] for row in text.session.engine.rows(usual)} if usual else set()
    return [
        _STOPPED.sub(lambda word: word[0].capitalize() if word[0] in known else word[0], each)
        for each in typed
    ]


def unbroken(selection: TokenSelection) -> TokenSelection:
    """Punctuation kept as tokens also interrupts a phrase, and can be searched for."""
    if selection.punctuation is Punctuation.BREAK:
        return replace(selection, punctuation=Punctuation.KEEP)
    return selection


def drops_marks(text: Text, selection: TokenSelection, typed: str) -> bool:
    """Whether the selection loses a mark that was typed as part of a word, as in C++."""
    if selection.punctuation is not Punctuation.DROP or selection.unit.is_tag:
        return False
    kept, dropped = (TokenSelection(Unit.WORD, way) for way in (Punctuation.KEEP, Punctuation.DROP))
    # Quotes, brackets and stops around a word, and hyphens in it, are what `drop` is for.
    words = typed.replace("*", _STAND_INS[0]).split()
    return any(
        typed_words(bare, text.tokenizer, kept) != typed_words(bare, text.tokenizer, dropped)
        for bare in (word.strip(_PROSE_MARKS).replace("-", "") for word in words)
    )
