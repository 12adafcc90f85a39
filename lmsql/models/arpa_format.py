"""What writing and reading ARPA agree on: the symbols' spellings, and the note of settings."""

import json
import re
from dataclasses import asdict, dataclass

from lmsql.core.errors import UsageError
from lmsql.core.settings import Reading, Tokenizing
from lmsql.core.symbols import BOS, EOS, UNK
from lmsql.text.languages import UNCUT

SPELLINGS = {BOS: "<s>", EOS: "</s>", UNK: "<unk>"}
# A word that looks like a symbol is written with one more backslash before it.
LOOKALIKE = r"(?i)^\\*(?:</?s>|<unk>)$"
ESCAPE = "\\"
# KenLM accepts nothing before \data\ but blank lines and those that start with #.
NOTE_START = "# lmsql "

_LANGUAGE = re.compile(f"[a-z]{{2,3}}(?:{UNCUT})?")
_PHRASE = re.compile(r"(?=\S)[^\t-\r\ud800-\udfff]+(?<=\S)")


@dataclass(frozen=True)
class Note:
    """How a model reads text, which ARPA itself has no place for."""

    tokenizing: Tokenizing
    reading: Reading

    def line(self) -> str:
        return NOTE_START + json.dumps(asdict(self))

    @classmethod
    def parse(cls, line: str) -> "Note | None":
        """None if it is damaged, or has settings that this version does not know."""
        try:
            noted = json.loads(line.removeprefix(NOTE_START))
            note = cls(
                Tokenizing.of(**asdict(Tokenizing()) | noted["tokenizing"]),
                Reading.of(**asdict(Reading()) | noted["reading"]),
            )
        except (ValueError, TypeError, KeyError, RecursionError, UsageError):
            return None
        return note if _is_sound(note.tokenizing) else None


def _is_sound(tokenizing: Tokenizing) -> bool:
    """The language and the phrases are free text, where JSON may hold anything."""

    def fits(pattern: re.Pattern[str], value: object) -> bool:
        return isinstance(value, str) and pattern.fullmatch(value) is not None

    return fits(_LANGUAGE, tokenizing.language) and all(
        fits(_PHRASE, expression) and (canonical is None or fits(_PHRASE, canonical))
        for expression, canonical in tokenizing.phrases
    )
