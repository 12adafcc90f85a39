"""The ARPA format: its symbols, lmsql's note of settings, and a parser that reads it in blocks."""

import io
import json
import re
from collections.abc import Iterator
from dataclasses import asdict, dataclass, field, replace
from pathlib import Path

import polars as pl

from lmsql.core.choices import TokenSelection
from lmsql.core.errors import LmsqlError, invocation, option
from lmsql.core.symbols import BOS, EOS, LARGEST_ORDER, UNK
from lmsql.readers.sources import decoding
from lmsql.readers.sources.archives import unpacked
from lmsql.readers.sources.decoding import MAX_LINE_CHARACTERS
from lmsql.readers.sources.finding import unreadable
from lmsql.tokenize.languages.codes import UNCUT
from lmsql.tokenize.subword_definition import Definition
from lmsql.tokenize.tokenizer import RULES, Subwords, Tokenizer, Words

ARPA_SYMBOLS = {BOS: "<s>", EOS: "</s>", UNK: "<unk>"}
# KenLM accepts nothing before \data\ but blank lines and those that start with #.
_NOTE_START = "# lmsql "
_NOTE_CONTINUES = "# lmsql+ "
# Toolkits read a line into a buffer of fixed size. IRSTLM loads an empty model if it overflows.
_NOTE_WIDTH = 240
# The key of a subword tokenizer's whole definition, without which the words mean nothing.
_SUBWORDS = "tokenizer.json"

_LANGUAGE = re.compile(f"[a-z]{{2,3}}(?:{UNCUT})?")
_PHRASE = re.compile(r"(?=\S)[^\t-\r\ud800-\udfff]+(?<=\S)")

BLOCK_CHARACTERS = 8 << 20
# Toolkits round a probability of 1 to a logarithm slightly above 0.
_LARGEST_LOG_PROBABILITY = 1e-4
# Beyond this a weight overflows a double.
_LARGEST_LOG_BACKOFF = 300
_REMEDY = "Copy the file again, or write it anew with the toolkit that made it."
_TRAIN = f"To make a model from text, use {invocation('train')}."
_DATA, _END = "\\data\\", "\\end\\"
_COUNT = re.compile(r"ngram\s+([0-9]{1,18})\s*=\s*([0-9]{1,18})")
_SECTION = re.compile(r"\\([0-9]{1,18})-grams:")
_MAGIC = {".gz": b"\x1f\x8b", ".bz2": b"BZh", ".xz": b"\xfd7zXZ", ".zst": b"\x28\xb5\x2f\xfd"}
_TEXT = pl.col("text")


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
        return _NOTE_START + f"\n{_NOTE_CONTINUES}".join(parts)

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


@dataclass
class Layout:
    """Reads a file's outline. `note` and `counts` are known once `sections` has yielded."""

    path: Path
    encoding: str | None
    note: Note | None = None
    counts: list[int] = field(default_factory=list)
    # None in the preamble, 0 among the counts, then the order of the section being read.
    _n: int | None = None
    _found: int = 0
    _ended: bool = False
    # The number and the JSON of each line of the note.
    _noted: list[tuple[int, str]] = field(default_factory=list)

    def fault(self, line: int, cause: str, remedy: str = _REMEDY) -> LmsqlError:
        return LmsqlError(f"Cannot import {self.path}, line {line}: {cause}. {remedy}")

    def sections(self) -> Iterator[tuple[int, pl.DataFrame]]:
        """An order and some of its lines, as the columns `line` and `text`."""
        last = 0
        for lines in _numbered(_blocks(self.path, self.encoding)):
            last, start = lines["line"][-1], 0
            for index in lines["text"].str.starts_with("\\").arg_true():
                yield from self._body(lines[start:index])
                self._mark(*lines.row(index))
                start = index + 1
            yield from self._body(lines[start:])
        if self._n is None:
            raise LmsqlError(
                f"Cannot import {self.path}: it has no line {_DATA}, so it is not an ARPA file. "
                + _TRAIN
            )
        if not self._ended:
            raise self.fault(last, f"the file stops here without {_END}, so it was cut short")

    def _body(self, lines: pl.DataFrame) -> Iterator[tuple[int, pl.DataFrame]]:
        if lines.is_empty():
            return
        if self._ended:
            raise self.fault(lines["line"][0], f"there is more after {_END}")
        if self._n is None:
            for line, text in lines.filter(_TEXT.str.starts_with(_NOTE_START.strip())).iter_rows():
                if text.startswith(_NOTE_CONTINUES if self._noted else _NOTE_START + "{"):
                    self._noted.append((line, text.split(" ", 2)[2]))
        elif self._n == 0:
            for line, text in lines.iter_rows():
                self._read_count(line, text)
        else:
            self._found += lines.height
            yield self._n, lines

    def _read_note(self) -> None:
        self.note = Note.parse("".join(text for _, text in self._noted))
        if self.note is None:
            raise self.fault(
                self._noted[0][0],
                "the note of settings is damaged, or from a later lmsql",
                f"Upgrade, or delete each line with '# lmsql' and give {option('tokenizer')} and "
                f"{option('unit')}.",
            )

    def _read_count(self, line: int, text: str) -> None:
        n, match = len(self.counts) + 1, _COUNT.fullmatch(text)
        if not match or int(match[1]) != n:
            raise self.fault(line, f"expected 'ngram {n}=COUNT', and found {excerpt(text)}")
        if n > LARGEST_ORDER:
            cause = f"lmsql reads orders up to {LARGEST_ORDER}"
            raise self.fault(line, cause, "Make a model of a lower order.")
        if n == 1 and not int(match[2]):
            raise self.fault(line, "the model has no words")
        self.counts.append(int(match[2]))

    def _mark(self, line: int, text: str) -> None:
        if self._n is None:
            # A preamble may describe the format, section marks and all.
            self._n = 0 if text == _DATA else None
            if text == _DATA and self._noted:
                self._read_note()
            return
        if self._ended:
            raise self.fault(line, f"there is more after {_END}")
        if not self.counts:
            raise self.fault(line, f"expected 'ngram 1=COUNT', and found {excerpt(text)}")
        order, section = len(self.counts), _SECTION.fullmatch(text)
        if text == _END:
            following, self._ended = order + 1, True
        elif section and self._n < int(section[1]) <= order:
            following = int(section[1])
        else:
            expected = _END if self._n == order else f"\\{self._n + 1}-grams:"
            raise self.fault(line, f"expected {expected} and found {excerpt(text)}")
        # An empty order may have no section at all.
        for n in range(max(self._n, 1), following):
            found, promised = self._found if n == self._n else 0, self.counts[n - 1]
            if found != promised:
                cause = f"the header counts {promised:,} {n}-grams, and the file has {found:,}"
                raise self.fault(line, cause)
        self._n, self._found = following, 0


def entries(layout: Layout, n: int, lines: pl.DataFrame) -> pl.DataFrame:
    """A row a line: `line`, `log_probability`, `log_backoff` (0 if none), and `w1` to `wn`."""
    words = [f"w{k}" for k in range(1, n + 1)]
    names = ["probability", *words, "backoff", "surplus"]
    fields = pl.col("text").str.splitn(" ", len(names)).struct.rename_fields(names)
    rows = (
        _single_spaced(lines)
        .lazy()
        .with_columns(fields=fields)
        .unnest("fields")
        .with_columns(
            log_probability=_number(pl.col("probability")),
            log_backoff=_number(pl.col("backoff").fill_null("0")),
        )
        .with_columns(fault=_fault(n, is_top=n == len(layout.counts)))
        .collect(engine="streaming")
    )
    for line, text, fault in rows.drop_nulls("fault").select("line", "text", "fault").iter_rows():
        raise layout.fault(line, f"{excerpt(text)} {fault}")
    return rows.select("line", "log_probability", "log_backoff", *words)


def _single_spaced(lines: pl.DataFrame) -> pl.DataFrame:
    text = lines["text"].str.replace_all("\t", " ", literal=True)
    if text.str.contains("  ", literal=True).any():
        text = text.str.replace_all("  +", " ")
    return lines.with_columns(text=text)


def _number(text: pl.Expr) -> pl.Expr:
    return text.cast(pl.Float64, strict=False).fill_nan(None)


def _fault(n: int, is_top: bool) -> pl.Expr:
    """What is wrong with each line, or null."""
    probability, backoff = pl.col("log_probability"), pl.col("log_backoff")
    faults = {
        "does not start with a log probability": probability.is_null(),
        "has a log probability above 0": probability > _LARGEST_LOG_PROBABILITY,
        f"has too few words for a {n}-gram, or was cut short": pl.col(f"w{n}").is_null(),
        f"has too many fields for a {n}-gram": pl.col("surplus").is_not_null(),
        f"has more than a {n}-gram of the highest order can": (backoff != 0) & is_top,
        f"has too many words for a {n}-gram, or a backoff weight that is no number": (
            backoff.is_null() | (backoff > _LARGEST_LOG_BACKOFF)
        ),
    }
    return pl.coalesce(pl.when(found).then(pl.lit(fault)) for fault, found in faults.items())


def excerpt(text: str) -> str:
    """Some of a file's text, fit to print in a message."""
    shown = "".join(each if each.isprintable() else " " for each in text[:60])
    return f"'{shown}{'…' if len(text) > 60 else ''}'"


def _numbered(blocks: Iterator[str]) -> Iterator[pl.DataFrame]:
    """The lines that are not blank. No frame is empty."""
    first = 1
    for block in blocks:
        lines = pl.Series("text", [block]).str.split("\n")[0].str.strip_chars(" \t")
        filled = lines.to_frame("text").with_row_index("line", first).filter(_TEXT != "")
        first += len(lines)
        if filled.height:
            yield filled


def _blocks(path: Path, encoding: str | None) -> Iterator[str]:
    """Runs of whole lines, without the last one's end."""
    line_ends = io.IncrementalNewlineDecoder(None, translate=True)
    held: list[str] = []
    size = length = 0
    for piece in map(line_ends.decode, decoding.decode(_bytes(path), str(path), encoding)):
        held.append(piece)
        size += len(piece)
        end = piece.find("\n")
        if (length := length + (len(piece) if end < 0 else end)) > MAX_LINE_CHARACTERS:
            raise LmsqlError(
                f"Cannot import {path}: it has a line longer than {MAX_LINE_CHARACTERS:,} "
                f"characters, so it is not an ARPA file. {_TRAIN}"
            )
        if end >= 0:
            length = len(piece) - piece.rfind("\n") - 1
            if size >= BLOCK_CHARACTERS:
                whole, _, rest = "".join(held).rpartition("\n")
                held, size = [rest], length
                yield whole
    yield "".join(held)


def _bytes(path: Path) -> Iterator[bytes]:
    """Toolkits name their files freely, so the first bytes tell the compression."""
    try:
        with path.open("rb") as file:
            opening = file.peek()
            if opening.startswith((b"mmap lm ", b"blmt", b"Trie Language Model")):
                raise LmsqlError(
                    f"Cannot import {path}: it is a toolkit's binary model. "
                    "Import the ARPA file that it was built from."
                )
            suffix = next((each for each in _MAGIC if opening.startswith(_MAGIC[each])), "")
            with unpacked(lambda: file, suffix, str(path), None) as stream:
                while block := stream.read(decoding.BLOCK_BYTES):
                    yield block
    except OSError as error:
        raise unreadable(str(path), error) from error
