"""The options of a load, checked before any file is opened. Imports nothing heavy."""

import inspect
from collections.abc import Callable
from dataclasses import dataclass, replace
from enum import StrEnum
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, TypedDict, TypeVar, cast

from lmsql.core.errors import LmsqlError, UsageError, require, suggest
from lmsql.core.options import TOKENIZERS_HELP, Flag, Location, switch
from lmsql.core.settings import Segment, TokenizerName, choose
from lmsql.text.language.codes import (
    INSTALL_ICU,
    UNCUT,
    UNSPACED_LANGUAGES,
    base_language,
    has_icu,
    language_code,
    language_name,
)
from lmsql.text.tokenize.tokenizer import Tokenizer, Words

if TYPE_CHECKING:
    from lmsql.text.formats.exported_tokens import Exports

Command = TypeVar("Command", bound=Callable[..., object])


class Quoting(StrEnum):
    CSV = "csv"
    NONE = "none"


class TableOptions(TypedDict, total=False):
    """Keyword arguments of every function that reads a table. None means "not given"."""

    encoding: Annotated[str | None, Flag("A file's encoding. [default: detected]", str, "NAME")]
    input_format: Annotated[
        str | None,
        Flag(
            "What standard input or a file holds: text, jsonl, csv, tsv or another suffix. "
            "[default: a file's suffix, or text]",
            str,
            "FORMAT",
        ),
    ]
    sheet: Annotated[
        str | int | None,
        Flag("A workbook's sheet, by name or number. [default: the first]", str, "NAME"),
    ]
    header_row: Annotated[
        int | None,
        Flag("The row that names a table's columns; 0 if none does. [default: found]", int, "N"),
    ]
    quoting: Annotated[
        str | None,
        Flag("In CSV and TSV: csv if quotes enclose cells, none if they are text.", Quoting),
    ]


class LoadOptions(TableOptions, total=False):
    """Keyword arguments of every function that reads files. None means "not given"."""

    tokenizer: Annotated[
        str | None,
        Flag(
            f"How sentences are cut: {TOKENIZERS_HELP} [default: words, or a model's]",
            TokenizerName,
            "NAME",
            is_open=True,
        ),
    ]
    segment: Annotated[
        str | None, Flag("What a sentence is in a file. [default: sentence, or a model's]", Segment)
    ]
    language: Annotated[
        str | None,
        Flag("A file's language, such as fr. [default: detected, or a model's]", str, "CODE"),
    ]
    text_column: Annotated[
        str | None,
        Flag("A table's column of text, or a path such as messages.content.", str, "COLUMN"),
    ]
    id_column: Annotated[
        str | None, Flag("The column of a table that names each row.", str, "COLUMN")
    ]
    metadata: Annotated[
        Location | None, Flag("A sheet of metadata, with a row for each file.", Path, "FILE")
    ]
    chapters: Annotated[bool | None, switch("Make a document of each chapter.")]
    double_spaced: Annotated[
        bool | None,
        switch("Prose has a blank line after every line: take those out. [default: detected]"),
    ]
    phrases: Annotated[
        Location | None, Flag("Expressions to keep as one token, one a line.", Path, "FILE")
    ]


@dataclass(frozen=True)
class Loading:
    """How files become tokens: the options that were given, and the tokenizer that they choose."""

    tokenizer: Tokenizer
    options: LoadOptions
    # Whether a table's rows are also kept as they came, which only a stored corpus has use for.
    keeps_records: bool = False
    # The id of a table's first row, if it has none of its own.
    first_row: int = 1
    # Whether the text is to decide its language. Until it has, the tokenizer's is English.
    finds_language: bool = False
    # The warehouse's records, by which a file of exported tokens is known.
    exports: "Exports | None" = None

    @classmethod
    def of(cls, options: LoadOptions, inherited: Tokenizer | None = None) -> "Loading":
        """Check the options. `inherited`, a model's settings, supplies what they leave out."""
        given = cast(LoadOptions, checked(options, LoadOptions))
        finds_language = inherited is None and "language" not in given
        return cls(_tokenizer(options, inherited or Words()), given, finds_language=finds_language)

    def in_language(self, found: str) -> "Loading":
        language = _language(found, type(self.tokenizer), self.tokenizer)
        if language.endswith(UNCUT):
            raise LmsqlError(
                f"{language_name(found)} has no spaces between words, and the dictionary that "
                f"finds them is missing. {INSTALL_ICU} Or use --tokenizer characters."
            )
        tokenizer = replace(self.tokenizer, language=language)
        return replace(self, tokenizer=tokenizer, finds_language=False)

    @property
    def encoding(self) -> str | None:
        """Without one, each file's own is detected."""
        return self.options.get("encoding")


def listing_table_options(command: Command) -> Command:
    """Gives a command whose `**options` are only these a signature that names each of them."""
    signature = inspect.signature(command)
    *own, _ = signature.parameters.values()
    keyword = inspect.Parameter.KEYWORD_ONLY
    named = [
        inspect.Parameter(name, keyword, default=None, annotation=hint)
        for name, hint in TableOptions.__annotations__.items()
    ]
    vars(command)["__signature__"] = signature.replace(parameters=[*own, *named])
    return command


def checked(options: TableOptions, group: type = TableOptions) -> TableOptions:
    """Those that were given, with `input_format` as a suffix."""
    known = group.__annotations__
    for key in options:
        require(key in known, f"There is no option '{key}'.{suggest(key, known)}")
    given = {key: value for key, value in options.items() if value is not None}
    if (encoding := options.get("encoding")) is not None:
        _check_encoding(encoding)
    if (format_ := options.get("input_format")) is not None:
        given["input_format"] = _format_suffix(format_)
    if (quoting := options.get("quoting")) is not None:
        given["quoting"] = choose(Quoting, quoting)
    if (row := options.get("header_row")) is not None:
        require(
            type(row) is int and row >= 0,
            f"--header-row is a row's number from 1, or 0 for no header, not {row!r}.",
        )
    return cast(TableOptions, given)


def _tokenizer(options: LoadOptions, default: Tokenizer) -> Tokenizer:
    name, segment, language = options.get("tokenizer"), default.segment, default.language
    kind = type(default) if name is None else Tokenizer.named(name)
    if (given := options.get("segment")) is not None:
        segment = choose(Segment, given)
    elif kind.is_verbatim and kind is not type(default):
        segment = Segment.LINE
    if (given := options.get("language")) is not None:
        language = _language(given, kind, default)
    phrases = default.phrases
    if (file := options.get("phrases")) is not None:
        from lmsql.text.tokenize.phrase_lists import read_phrases

        phrases = read_phrases(file)
    if name is None:
        return replace(default, segment=segment, language=language, phrases=phrases)
    return kind(segment, language, phrases, default.rules).chosen(name, default)


def _language(given: str, kind: type[Tokenizer], default: Tokenizer) -> str:
    inherited = base_language(default.language)
    code = inherited if given == inherited else language_code(given)
    if code == inherited:
        return default.language
    needs_icu = kind is Words and code in UNSPACED_LANGUAGES
    return code + UNCUT if needs_icu and not has_icu() else code


def _format_suffix(name: str) -> str:
    """The suffix of files in this format."""
    from lmsql.text.documents.reading import READ_SUFFIXES

    known = ["text", *sorted(suffix[1:] for suffix in READ_SUFFIXES)]
    plain = str(name).lower().removeprefix(".")
    require(
        plain in known,
        f"'{name}' is not an input format. Use one of {', '.join(known)}.{suggest(plain, known)}",
    )
    return ".txt" if plain == "text" else f".{plain}"


def _check_encoding(name: str) -> None:
    try:
        # Unlike codecs.lookup, this also refuses codecs that are not for text, such as base64.
        "a".encode(name)
    except (LookupError, ValueError):
        raise UsageError(
            f"'{name}' is not a known encoding. Use one such as utf-8, utf-16 or windows-1252."
        ) from None
