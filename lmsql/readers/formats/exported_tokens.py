"""Files that `export` wrote as tokens, a sentence a line. They are not tokenized a second time.

Such a file can carry no mark, since KenLM would score it. So the warehouse keeps a record of each
export, named for a hash of its content, and knows the file under any name or compression.
"""

from __future__ import annotations

import hashlib
import json
import re
from collections.abc import Iterator, Sequence
from dataclasses import asdict, dataclass, field, replace
from itertools import chain, islice
from pathlib import Path
from typing import TYPE_CHECKING, Any, cast

from lmsql.core.choices import Segment, TokenSelection, Unit
from lmsql.core.errors import DamageError, option
from lmsql.core.files import replacing
from lmsql.core.symbols import ESCAPE, LOOKALIKE
from lmsql.readers.formats.detection import EXPORTED_TOKENS
from lmsql.readers.sources.remarks import Remark
from lmsql.tokenize.spaces import ASCII_SPACE
from lmsql.tokenize.subword_definition import Definition
from lmsql.tokenize.tokenizer import Subwords, Tokenizer, Whitespace, Words

if TYPE_CHECKING:
    import polars as pl

    from lmsql.readers.options import Loading
    from lmsql.readers.sources.finding import Source

# A file is known by this many of its first characters, so that a stream need not be read twice.
OPENING = 1 << 18
_AS_PROSE = f"{option('input_format', 'text')} reads it as prose."
_KEPT = Remark("Read {files} as exported tokens, a sentence a line", _AS_PROSE)
_JOINED = Remark(
    "Joined the exported tokens of {files} into text, since they are another tokenizer's", _AS_PROSE
)
_LOOKS_TOKENIZED = Remark(
    "Read {files} as prose, despite signs of tokens, a sentence a line",
    f"{option('input_format', 'tokens')} keeps the tokens and the lines.",
)


@dataclass(frozen=True)
class Export:
    """How a file's tokens were made."""

    tokenizer: Tokenizer
    selection: TokenSelection
    # The text that it came from, as a model records its training text. `sentences` is the hash of
    # a Parquet file that lists those exported.
    origin: dict[str, Any] = field(default_factory=dict)

    def gives(self, unit: Unit) -> bool:
        """Whether the tokens are already lemmas, stems or tags. A stem's stem may differ."""
        return unit is self.selection.unit and (unit.is_tag or unit.is_derived)

    def is_kept_by(self, tokenizer: Tokenizer) -> bool:
        is_same = tokenizer.identity == self.tokenizer.identity
        return is_same or isinstance(tokenizer, Whitespace) or self.selection.unit.is_tag

    def sentences(self, lines: pl.Series, tokenizer: Tokenizer) -> pl.DataFrame:
        """Each line's `text`, and its `forms` for a tokenizer. An empty line has none."""
        import polars as pl

        forms, form = lines.str.extract_all(f"[^{ASCII_SPACE}]+"), pl.element()
        if lines.str.contains(ESCAPE + "<", literal=True).any():
            unescaped = pl.when(form.str.contains(LOOKALIKE)).then(form.str.strip_prefix(ESCAPE))
            forms = forms.list.eval(unescaped.otherwise(form))
        is_kept = self.is_kept_by(tokenizer)
        if is_kept and tokenizer.has_spaced_tokens:
            texts = forms.list.join(" ")
        else:
            texts = pl.Series(list(map(self.tokenizer.join, forms.to_list())), dtype=pl.String)
        texts = texts.str.strip_chars(tokenizer.spaces)
        filled = texts != ""
        if not filled.any() or (is_kept and tokenizer.phrases in ((), self.tokenizer.phrases)):
            return pl.DataFrame({"text": texts, "forms": forms})
        if is_kept:
            changed = tokenizer.merge_phrases(forms.filter(filled))
        else:
            changed = tokenizer.tokenize(texts.filter(filled))
        with_empty = pl.concat([forms.head(1).list.head(0), changed])
        return pl.DataFrame({"text": texts, "forms": with_empty[filled.cum_sum() * filled]})


@dataclass(frozen=True)
class Exports:
    """The records in a warehouse. See warehouse/README.md."""

    root: Path

    @property
    def folder(self) -> Path:
        return self.root / "exports"

    def find(self, key: str | None) -> Export | None:
        if not (path := self.folder / f"{key}.json").is_file():
            return None
        checksum, _, content = path.read_bytes().partition(b"\n")
        if checksum != _sha256(content).encode():
            raise _damaged(path)
        stored = json.loads(content)
        tokenizer = Tokenizer.from_json(stored["tokenizing"])
        if isinstance(tokenizer, Subwords):
            definition = Definition.of(self.attachment(tokenizer.identity).read_bytes())
            tokenizer = replace(tokenizer, definition=definition)
        return Export(tokenizer, TokenSelection.of(**stored["reading"]), stored["origin"])

    def attachment(self, sha256: str) -> Path:
        path = self.folder / f"{sha256}.bin"
        if not path.is_file() or _sha256(path.read_bytes()) != sha256:
            raise _damaged(path)
        return path

    def attach(self, content: bytes) -> str:
        self._write(f"{(sha256 := _sha256(content))}.bin", content)
        return sha256

    def record(self, key: str, export: Export) -> None:
        tokenizer = export.tokenizer
        if isinstance(tokenizer, Subwords) and tokenizer.definition:
            self.attach(tokenizer.definition.content())
        stored = {"tokenizing": tokenizer.to_json(), "reading": asdict(export.selection)}
        content = json.dumps({**stored, "origin": export.origin}).encode()
        self._write(f"{key}.json", f"{_sha256(content)}\n".encode() + content)

    def _write(self, name: str, content: bytes) -> None:
        self.folder.mkdir(exist_ok=True)
        with replacing(self.folder / name) as draft:
            draft.write_bytes(content)

    def tokenizer_of(self, given: Sequence[object]) -> Tokenizer | None:
        """That of the exports, if all the sources are exports by one tokenizer."""
        if not self.folder.is_dir() or not all(isinstance(each, str | Path) for each in given):
            return None
        from lmsql.readers.sources.finding import Tally, find_sources

        found = set()
        for source in find_sources(cast(Sequence[str], given), Tally()):
            if not (export := self.of_file(source)):
                return None
            found.add(export.tokenizer)
        return found.pop() if len(found) == 1 else None

    def of_file(self, source: Source) -> Export | None:
        """None for a pipe too, which cannot be read again."""
        from lmsql.readers.sources.decoding import read_bytes

        if not (source.can_reopen and self.folder.is_dir()):
            return None
        opening = b"".join(islice(read_bytes(source), 2)).decode("utf-8-sig", "replace")
        return self.find(key_of(opening))


def is_exported(source: Source, loading: Loading) -> bool:
    if source.read_as:
        return source.read_as == EXPORTED_TOKENS
    return bool(loading.warehouse and Exports(loading.warehouse).of_file(source))


def key_of(opening: str) -> str:
    return _sha256(opening.replace("\r", "")[:OPENING].encode(errors="replace"))


def _sha256(content: bytes) -> str:
    return hashlib.sha256(content).hexdigest()


def _damaged(path: Path) -> DamageError:
    return DamageError(
        f"The record of an exported text is damaged: {path} is missing or has changed. Restore "
        "the file, or export the text again."
    )


def recognised(
    blocks: Iterator[str], source: Source, loading: Loading
) -> tuple[Export | None, Iterator[str]]:
    """The export that a plain text is, if any, and the same blocks."""
    tokenizer = loading.tokenizer
    as_given = Export(tokenizer, TokenSelection(Unit.FORM))
    if source.read_as or not source.opens:
        return as_given if source.read_as == EXPORTED_TOKENS else None, blocks
    held, size = [], 0
    while size < 2 * OPENING and (block := next(blocks, None)) is not None:
        held.append(block)
        size += len(block)
    opening = "".join(held)
    export = Exports(loading.warehouse).find(key_of(opening)) if loading.warehouse else None
    lines = opening[:10_000].split("\n")[:-1]
    if not export and not tokenizer.has_spaced_tokens and _has_own_forms(lines, tokenizer):
        export = as_given
    if export:
        source.remarks.add(_KEPT if export.is_kept_by(tokenizer) else _JOINED, source.name)
    elif isinstance(tokenizer, Words) and tokenizer.segment is Segment.SENTENCE:
        stopped = sum(line.rstrip().endswith(" .") for line in lines)
        if stopped > max(len(lines) / 2, 4):
            source.remarks.add(_LOOKS_TOKENIZED, source.name)
    return export, chain(iter(held), blocks)


def _has_own_forms(lines: Sequence[str], tokenizer: Tokenizer) -> bool:
    """Characters and subwords need no record: no prose is made of them, with marks for spaces."""
    items = set(re.findall(f"[^{ASCII_SPACE}]+", " ".join(lines)))
    if not isinstance(tokenizer, Subwords):
        return tokenizer.space_token in items and all(len(each) == 1 for each in items)
    has_marks = any(re.match(r"(?:[Ġ▁]|##)\w", each) for each in items)
    return has_marks and bool(tokenizer.definition) and items <= set(tokenizer.codec.by_id)
