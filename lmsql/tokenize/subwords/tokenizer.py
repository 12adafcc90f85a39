"""`--tokenizer bpe:8000` and `hf:NAME`. The library `tokenizers` is imported only on use."""

from __future__ import annotations

import re
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from typing import TYPE_CHECKING, Any

from lmsql.core.choices import TokenSelection, Unit
from lmsql.core.errors import option, require
from lmsql.core.hub import is_on_disk
from lmsql.core.notices import notice
from lmsql.tokenize.spaces import LINE_BREAK
from lmsql.tokenize.subwords.definition import Definition
from lmsql.tokenize.tokenizer import Tokenizer

if TYPE_CHECKING:
    import polars as pl

    from lmsql.tokenize.subwords.codec import Codec

BYTES, LARGEST_SIZE = 256, 1_000_000


@dataclass(frozen=True)
class Subwords(Tokenizer):
    # As --tokenizer gave it.
    given: str = ""
    # None until `bpe:` has been learned from a text.
    definition: Definition | None = None

    token_kind = "subword"
    has_lemmas = False
    has_spaced_tokens = False
    folds_case = False
    has_plain_forms = False
    # A space is no mark, nor is some of a character's bytes.
    not_marks = r"^\s*$|[\x{FFFD}\p{M}]"
    token_length = 3

    @property
    def name(self) -> str:
        return self.given

    @property
    def identity(self) -> str:
        return self.definition.sha256 if self.definition else self.given

    @property
    def label(self) -> str:
        return f"{self.given} ({self.identity[:8]})"

    @property
    def size(self) -> int:
        """How many subwords `bpe:` asks for."""
        digits = self.given.removeprefix("bpe:")
        require(
            re.fullmatch("[0-9]{1,9}", digits) is not None and BYTES <= int(digits) <= LARGEST_SIZE,
            f"{option('tokenizer', 'bpe')} takes a size from {BYTES}, which is one subword for "
            f"each byte, to {LARGEST_SIZE:,}. Give one such as bpe:8000, not '{self.given}'.",
        )
        return int(digits)

    @property
    def codec(self) -> Codec:
        from lmsql.tokenize.subwords.codec import codec_of

        assert self.definition is not None
        return codec_of(self.definition)

    def chosen(self, given: str, inherited: Tokenizer) -> Subwords:
        """Under a name that a user gave. That of a stored tokenizer means that very one."""
        from lmsql.tokenize.subwords import finding

        named = replace(self, given=given)
        is_file = given.startswith("hf:") and is_on_disk(given[3:])
        if isinstance(inherited, Subwords) and inherited.given == given and not is_file:
            return replace(named, definition=inherited.definition)
        if given.startswith("hf:"):
            return replace(named, definition=finding.definition_of(given[3:]))
        return replace(named, given=f"bpe:{named.size}")

    @staticmethod
    def fields_from_json(settings: Mapping[str, Any]) -> dict[str, Any]:
        rest = {key: each for key, each in settings.items() if key not in ("tokenizer", "sha256")}
        return rest | {"given": settings["tokenizer"], "definition": Definition(settings["sha256"])}

    def to_json(self) -> dict[str, Any]:
        return super().to_json() | {"sha256": self.identity}

    def can_match(self, other: Tokenizer) -> bool:
        return self.identity == other.identity

    def selection(self, asked: TokenSelection) -> TokenSelection:
        return asked if asked.unit.is_tag else replace(asked, unit=Unit.FORM)

    def tokenize(self, sentences: pl.Series) -> pl.Series:
        return self.split(sentences.str.replace_all(LINE_BREAK, " "))

    def split(self, sentences: pl.Series) -> pl.Series:
        if self.definition is None:
            # The sentences are wanted first, to learn from.
            return sentences.str.head(0).str.replace("^", "_").str.split(" ")
        return self.codec.forms(sentences)

    def join(self, tokens: Sequence[str], opening: str = "") -> str:
        if not opening:
            return self.spell(tokens)
        # Some decoders put a space before a token only if another came first.
        (typed,) = self.tokenize_typed([opening])
        return opening + self.spell([*typed, *tokens])[len(self.spell(typed)) :]

    def spell(self, tokens: Sequence[str]) -> str:
        return self.codec.text(tokens)

    def readable(self, forms: pl.Series) -> pl.Series:
        return self.codec.each_as_text(forms) if self.definition else forms

    def spans(self, sentences: Sequence[str]) -> list[list[tuple[int, int]]]:
        """A space that opens a token is left out, unless it is all of it."""
        found = []
        for sentence in sentences:
            # Each character as the tokenizer reads it: a line break and its indent are one space.
            starts = [match.start() for match in re.finditer(f"(?s){LINE_BREAK}|.", sentence)]
            starts.append(len(sentence))
            read = re.sub(LINE_BREAK, " ", sentence)
            found.append(
                [
                    (starts[start + (read[start] == " " and end - start > 1)], starts[end])
                    for start, end in self.codec.offsets(read)
                ]
            )
        return found

    def mention_spacing(self, typed: str) -> None:
        bare, spaced, trimmed = self.tokenize_typed([typed, f" {typed}", typed.rstrip(" ")])
        if trimmed and bare != trimmed:
            notice(
                f"A subword holds the space before it, so the one that ends '{typed}' is a token "
                "of its own. Leave it out to reach the next word."
            )
        elif typed[:1].isalnum() and bare != spaced:
            notice(
                f"A subword holds the space before it, so '{typed}' is read as at the start of a "
                f"sentence or inside a word: {' '.join(bare)}. After a space, type ' {typed}'."
            )

    def all_forms(self) -> pl.Series:
        return self.codec.ordinary_forms


def sharing_hint(owner: str, tokenizer: Tokenizer) -> str:
    """How another text gets the subwords of a stored corpus or model; empty if it has none."""
    if not isinstance(tokenizer, Subwords):
        return ""
    return (
        f"For the subwords of '{owner}' in both, run `lmsql export {owner} tokenizer.json`, and "
        f"give {option('tokenizer', 'hf:tokenizer.json')}."
    )
