"""Phrases with "or", a bar or a comma between them, as a pattern that finds any of them."""

import re
from collections.abc import Sequence
from dataclasses import dataclass

from lmsql.analysis.search.patterns import literal
from lmsql.analysis.search.phrases import Phrase, Word
from lmsql.core.choices import Punctuation, TokenSelection, Unit
from lmsql.corpus.texts import Text
from lmsql.engine.session import Session

# The comma in 1,000 is part of a number.
_BETWEEN = re.compile(r"(?i)\s*(?!(?<=\d),\d{3}\b)[,|，、]\s*(?:or\s+)?|\s+or\s+")
# A few words, and no quotes or brackets. Anything longer is more likely a clause of a quotation.
_WORD = r"\**\w[^\s\"“”\[\]<>()]*"
_SHORT_PHRASE = re.compile(rf"{_WORD}(?:\s+{_WORD}){{0,2}}")


@dataclass(frozen=True)
class AnyOf:
    pattern: str
    # Whether the corpus also has what was typed as one phrase, such as "more or less".
    is_a_phrase: bool


def alternatives(typed: str) -> list[str]:
    """Empty unless it can be read as two or more."""
    parts = _BETWEEN.split(typed.strip())
    return parts if len(parts) > 1 and all(map(_SHORT_PHRASE.fullmatch, parts)) else []


def any_of(session: Session, corpus: str, typed: str, unit: str) -> AnyOf:
    text = Text.of(session, session.manifest.corpus(corpus))
    selection = TokenSelection.of(unit, Punctuation.BREAK)
    phrases = [each.words for each in Phrase.all_typed(text, selection, alternatives(typed))]
    (whole,) = Phrase.all_typed(text, selection, [typed])
    return AnyOf(_pattern(phrases, selection.unit), bool(whole.search.tally()["matches"]))


def _pattern(phrases: Sequence[Sequence[Word]], unit: Unit) -> str:
    def token(*words: Word) -> str:
        """As in a phrase, part of a word may also be part of its lemma or stem."""
        tests = {unit: words, Unit.WORD: [e for e in words if e.regex]} if unit.is_derived else None
        quoted = {
            name: "|".join(e.regex or literal(e.form) for e in own).replace('"', r"\"")
            for name, own in (tests or {unit: words}).items()
            if own
        }
        if unit is Unit.WORD:
            return f'"{quoted[unit]}"'
        return "[" + " | ".join(f'{name}="{value}"' for name, value in quoted.items()) + "]"

    single = [words[0] for words in phrases if len(words) == 1]
    longer = [" ".join(map(token, words)) for words in phrases if len(words) > 1]
    return " | ".join([token(*single), *longer] if single else longer)
