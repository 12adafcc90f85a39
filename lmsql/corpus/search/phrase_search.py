"""Finding phrases among a text's stored tokens."""

import re
from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from typing import Any

from lmsql.core.choices import Sort
from lmsql.core.errors import require
from lmsql.core.notices import counted, notice, warn
from lmsql.core.settings import Punctuation, Reading, Unit
from lmsql.corpus.query_tokens import typed_words
from lmsql.corpus.texts import Text
from lmsql.engine.relations import Relation, relation, values

LONGEST_PHRASE = 50
SORT_WORDS = 3
# Letters without case. One stands in for `*`, so that the tokenizer keeps it inside its word.
_STAND_INS = "ǂǁǀǃʔ"
_PROSE_MARKS = ".,;:!?…\"'“”‘’«»()[]—"


@dataclass(frozen=True)
class Slot:
    """A word of a phrase. One with a wildcard has a `pattern`."""

    word: str
    pattern: str | None = None


@dataclass(frozen=True)
class Search:
    text: Text
    reading: Reading
    phrases: Sequence[Sequence[Slot]]
    # Whether a phrase may run over the end of a sentence. Such a match is counted, never shown.
    across: bool = False

    @classmethod
    def typed(cls, text: Text, reading: Reading, phrase: str) -> "Search":
        """A typed phrase. Its marks are sought too, unless punctuation is dropped."""
        star = next((letter for letter in _STAND_INS if letter not in phrase), _STAND_INS[0])
        spelt = phrase.replace("*", star)
        words = typed_words(spelt, text.tokenizer, _unbroken(reading))
        # Part of a word has no lemma or stem.
        plain = replace(reading, unit=Unit.WORD) if reading.unit.is_derived else reading
        parts = typed_words(spelt, text.tokenizer, _unbroken(plain))
        slots = [
            Slot(part.replace(star, "*"), ".*".join(map(_literal, part.split(star))))
            if star in part
            else Slot(word)
            for word, part in zip(words, parts, strict=True)
            if word is not None and part is not None
        ]
        require(
            bool(slots),
            f"'{phrase}' has no word to look for. Give one, or for a mark use --punctuation keep.",
        )
        require(
            len(slots) <= LONGEST_PHRASE,
            f"The phrase has {len(slots):,} tokens. Shorten it to {LONGEST_PHRASE} or fewer.",
        )
        search = cls(text, reading, [slots])
        search._warn_of_dropped_marks(phrase)
        return search

    @cached_property
    def alphabet(self) -> Relation:
        unit = self.reading.unit
        has_wildcard = any(slot.pattern for phrase in self.phrases for slot in phrase)
        inflections = self.text.spellings(Unit.WORD) if has_wildcard and unit.is_derived else None
        return relation(
            "concordance/alphabet", spellings=self.text.spellings(unit), inflections=inflections
        )

    @cached_property
    def sought(self) -> Relation:
        numbers = dict.fromkeys(["phrase", "size", "slot"], "integer")
        rows = [
            [number, len(phrase), place, slot.word, slot.pattern]
            for number, phrase in enumerate(self.phrases, 1)
            for place, slot in enumerate(phrase)
        ]
        return values("sought", {**numbers, "word": "varchar", "pattern": "varchar"}, rows)

    @cached_property
    def slots(self) -> Relation:
        return relation(
            "concordance/slots",
            sought=self.sought,
            alphabet=self.alphabet,
            punctuation=self.reading.punctuation,
        )

    def neighbours(self, back: int, ahead: int, punctuation: Punctuation) -> Relation:
        return relation(
            "concordance/neighbours",
            alphabet=self.alphabet,
            tokens=self.text.table("tokens"),
            selection=self.text.selection,
            punctuation=punctuation,
            back=back,
            ahead=ahead,
            across=self.across,
        )

    def matches(self, sort: Sort = Sort.POSITION) -> Relation:
        """One row per use of a phrase. Sorting to the right needs phrases of one length."""
        longest = max(map(len, self.phrases), default=1)
        back = SORT_WORDS if sort is Sort.LEFT else 0
        ahead = longest - 1 + (SORT_WORDS if sort is Sort.RIGHT else 0)
        keys = [f"back{k + 1}" for k in range(back)]
        keys += [f"ahead{k}" for k in range(longest, ahead + 1)]
        return relation(
            "concordance/matches",
            neighbours=self.neighbours(back, ahead, _unbroken(self.reading).punctuation),
            slots=self.slots,
            longest=longest,
            keys=keys,
            across=self.across,
        )

    def count(self) -> int:
        counted = relation("common/row_count", rows=self.matches())
        return int(self.text.session.engine.row(counted)["row_count"])

    def report_absence(self) -> None:
        """Say that the phrase never occurs, and name a near spelling that does."""
        if self.mention_across():
            return
        (phrase,) = self.phrases
        word_counts = self.text.word_counts(_unbroken(self.reading))
        near = relation("concordance/near_words", sought=self.sought, word_counts=word_counts)
        nearest = {row["typed"]: Slot(row["word"]) for row in self.text.session.engine.rows(near)}
        mended = [nearest.get(slot.word, slot) for slot in phrase]
        hint = ""
        if nearest and replace(self, phrases=[mended]).count():
            hint = f" Did you mean '{self._spelt(mended)}'?"
        elif self.reading.punctuation is not Punctuation.DROP and len(phrase) > 1:
            dropped = replace(self.reading, punctuation=Punctuation.DROP)
            if replace(self, reading=dropped).count():
                hint = " It does with punctuation inside: use --punctuation drop."
            elif replace(self, reading=dropped)._across()["uses"]:
                hint = " Its words do follow each other, over the end of a sentence."
        notice(f"'{self._spelt(phrase)}' does not occur in '{self.text.label}'.{hint}")

    def mention_across(self) -> bool:
        """Say so if the phrase runs over the end of a sentence somewhere. True if it does."""
        (phrase,) = self.phrases
        if len(phrase) == 1 or not (found := self._across())["uses"]:
            return False
        notice(
            f"'{self._spelt(phrase)}' runs over the end of a sentence "
            f"{counted(found['uses'], 'time')}, first from sentence {found['sentence']}. "
            "A match stays within one sentence, so search for the words on one side."
        )
        return True

    def _across(self) -> dict[str, Any]:
        matches = replace(self, across=True).matches()
        uses = relation(
            "concordance/across_sentences", matches=matches, sentences=self.text.sentences
        )
        return self.text.session.engine.row(uses)

    def _warn_of_dropped_marks(self, typed: str) -> None:
        """Marks that were typed as part of a word, as in #snow or C++, and are not sought."""
        if self.reading.punctuation is not Punctuation.DROP:
            return
        (phrase,) = self.phrases
        tokenizer, kept = self.text.tokenizer, Reading(Unit.WORD, Punctuation.KEEP)
        dropped = replace(kept, punctuation=Punctuation.DROP)
        for word in typed.replace("*", _STAND_INS[0]).split():
            # Quotes, brackets and stops around a word, and hyphens in it, are what `drop` is for.
            bare = word.strip(_PROSE_MARKS).replace("-", "")
            if typed_words(bare, tokenizer, kept) != typed_words(bare, tokenizer, dropped):
                warn(
                    f"Punctuation is dropped, and '{self.text.label}' has the marks in '{typed}' "
                    f"as punctuation, so this is the answer for '{self._spelt(phrase)}'. "
                    "`lmsql concordance` finds it with its marks."
                )
                return

    def mention_abbreviated(self) -> None:
        """An abbreviation's period is part of its token, so "mr" does not find "Mr."."""
        (phrase,) = self.phrases

        def stopped(slot: Slot) -> Slot:
            longer = f"{slot.word}."
            typed = f"{longer.capitalize()} X"
            words = typed_words(typed, self.text.tokenizer, _unbroken(self.reading))
            return Slot(longer) if words[:1] == [longer] and not slot.pattern else slot

        mended = [stopped(slot) for slot in phrase]
        if mended != list(phrase) and (count := replace(self, phrases=[mended]).count()):
            notice(f"With its stop, '{self._spelt(mended)}' occurs {counted(count, 'time')}.")

    def _spelt(self, phrase: Sequence[Slot]) -> str:
        return self.text.tokenizer.spell([slot.word for slot in phrase])


def _unbroken(reading: Reading) -> Reading:
    """Punctuation kept as tokens also interrupts a phrase, and can be searched for."""
    if reading.punctuation is Punctuation.BREAK:
        return replace(reading, punctuation=Punctuation.KEEP)
    return reading


def _literal(text: str) -> str:
    """`re.escape` also escapes white space, which RE2 refuses."""
    return re.sub(r"[\\.+*?()|\[\]{}^$]", r"\\\g<0>", text)
