"""What writing and reading ARPA agree on: the symbols' spellings, and the note of settings."""

import json
import re
from dataclasses import asdict, dataclass, replace

from lmsql.core.choices import TokenSelection
from lmsql.core.errors import LmsqlError
from lmsql.core.symbols import BOS, EOS, UNK
from lmsql.tokenize.languages.codes import UNCUT
from lmsql.tokenize.subwords.definition import Definition
from lmsql.tokenize.subwords.tokenizer import Subwords
from lmsql.tokenize.tokenizer import RULES, Tokenizer, Words

SPELLINGS = {BOS: "<s>", EOS: "</s>", UNK: "<unk>"}
# KenLM accepts nothing before \data\ but blank lines and those that start with #.
NOTE_START = "# lmsql "
NOTE_CONTINUES = "# lmsql+ "
# Toolkits read a line into a buffer of fixed size. IRSTLM loads an empty model if it overflows.
_NOTE_WIDTH = 240
# The key of a subword tokenizer's whole definition, without which the words mean nothing.
_SUBWORDS = "tokenizer.json"

_LANGUAGE = re.compile(f"[a-z]{{2,3}}(?:{UNCUT})?")
_PHRASE = re.compile(r"(?=\S)[^\t-\r\ud800-\udfff]+(?<=\S)")


@dataclass(frozen=True)
class Note:
    """How a model reads text, which ARPA itself has no place for."""

    tokenizer: Tokenizer
    selection: TokenSelection

    def lines(self) -> str:
        noted: dict[str, object]
        noted = {"tokenizing": self.tokenizer.to_json(), "reading": asdict(self.selection)}
        if isinstance(self.tokenizer, Subwords) and self.tokenizer.definition:
            noted[_SUBWORDS] = self.tokenizer.definition.packed()
        if len(text := json.dumps(noted)) > _NOTE_WIDTH:
            # A space at the end of a line would be lost.
            text = json.dumps(noted, separators=(",", ":")).replace(" ", "\\u0020")
        parts = (text[start : start + _NOTE_WIDTH] for start in range(0, len(text), _NOTE_WIDTH))
        return NOTE_START + f"\n{NOTE_CONTINUES}".join(parts)

    @classmethod
    def parse(cls, text: str) -> "Note | None":
        """None if it is damaged, or has settings that this version does not know."""
        try:
            noted = json.loads(text)
            tokenizer = Tokenizer.from_json(Words().options() | noted["tokenizing"])
            if isinstance(tokenizer, Subwords):
                if (whole := Definition.unpacked(noted[_SUBWORDS])) != tokenizer.definition:
                    return None
                tokenizer = replace(tokenizer, definition=whole)
                tokenizer.tokenize_typed(["a"])  # It must load.
            note = cls(tokenizer, TokenSelection.of(**asdict(TokenSelection()) | noted["reading"]))
        except (ValueError, TypeError, KeyError, RecursionError, LmsqlError):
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
