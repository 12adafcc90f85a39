"""What writing and reading ARPA agree on: the symbols' spellings, and the note of settings."""

import json
import re
from dataclasses import asdict, dataclass

from lmsql.core.errors import UsageError
from lmsql.core.settings import Reading
from lmsql.core.symbols import BOS, EOS, UNK
from lmsql.text.language.codes import UNCUT
from lmsql.text.tokenize.tokenizer import RULES, Tokenizer, Words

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

    tokenizer: Tokenizer
    reading: Reading

    def line(self) -> str:
        noted = {"tokenizing": self.tokenizer.to_json(), "reading": asdict(self.reading)}
        return NOTE_START + json.dumps(noted)

    @classmethod
    def parse(cls, line: str) -> "Note | None":
        """None if it is damaged, or has settings that this version does not know."""
        try:
            noted = json.loads(line.removeprefix(NOTE_START))
            note = cls(
                Tokenizer.from_json(Words().options() | noted["tokenizing"]),
                Reading.of(**asdict(Reading()) | noted["reading"]),
            )
        except (ValueError, TypeError, KeyError, RecursionError, UsageError):
            return None
        return note if _is_sound(note.tokenizer) else None


def _is_sound(tokenizer: Tokenizer) -> bool:
    """JSON may hold anything in place of the rules, the language and the phrases."""

    def fits(pattern: re.Pattern[str], value: object) -> bool:
        return isinstance(value, str) and pattern.fullmatch(value) is not None

    is_known = type(tokenizer.rules) is int and 1 <= tokenizer.rules <= RULES
    return (
        is_known
        and fits(_LANGUAGE, tokenizer.language)
        and all(
            fits(_PHRASE, expression) and (canonical is None or fits(_PHRASE, canonical))
            for expression, canonical in tokenizer.phrases
        )
    )
