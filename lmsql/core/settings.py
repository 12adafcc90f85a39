"""The choices that decide what a token is, and which tokens count as the same."""

from dataclasses import dataclass
from enum import StrEnum
from typing import TypeVar

from lmsql.core.errors import UsageError, suggest

Choice = TypeVar("Choice", bound=StrEnum)


class TokenizerName(StrEnum):
    WORDS = "words"
    WHITESPACE = "whitespace"
    CHARACTERS = "characters"


class Segment(StrEnum):
    SENTENCE = "sentence"
    LINE = "line"
    PARAGRAPH = "paragraph"


class Unit(StrEnum):
    WORD = "word"
    FORM = "form"
    LEMMA = "lemma"
    STEM = "stem"
    POS = "pos"
    TAG = "tag"

    @property
    def is_tag(self) -> bool:
        return self in (Unit.POS, Unit.TAG)

    @property
    def is_derived(self) -> bool:
        return self in (Unit.LEMMA, Unit.STEM)


class Voice(StrEnum):
    SPEECH = "speech"
    NARRATION = "narration"


class Punctuation(StrEnum):
    KEEP = "keep"
    BREAK = "break"
    DROP = "drop"


def choose(choices: type[Choice], value: str) -> Choice:
    """The member that a user's string names."""
    try:
        return choices(value)
    except ValueError:
        raise UsageError(
            f"'{value}' is not one of {', '.join(choices)}.{suggest(str(value), choices)}"
        ) from None


@dataclass(frozen=True)
class Reading:
    """How stored tokens are counted. Each command chooses it, with no need to reload."""

    unit: Unit = Unit.WORD
    punctuation: Punctuation = Punctuation.KEEP

    @classmethod
    def of(cls, unit: str, punctuation: str) -> "Reading":
        return cls(choose(Unit, unit), choose(Punctuation, punctuation))
