"""The options of a load, checked before any file is opened. Imports nothing heavy."""

from dataclasses import dataclass, replace
from pathlib import Path
from typing import cast

from lmsql.core.choices import Quoting, Segment, choose
from lmsql.core.errors import LmsqlError, UsageError, option, require, suggest
from lmsql.core.extras import has_extra, how_to_install
from lmsql.core.options import LoadOptions, TableOptions
from lmsql.readers.formats.detection import INPUT_FORMATS
from lmsql.readers.sources.rejects import Rejects
from lmsql.tokenize.languages import language_rules
from lmsql.tokenize.languages.codes import (
    UNCUT,
    base_language,
    language_code,
    language_name,
)
from lmsql.tokenize.tokenizer import Tokenizer, Words

# The formats that are called otherwise than their suffix.
_NAMED = {"text": ".txt", "chat": ".cha"}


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
    # The warehouse, whose records tell which files are exported tokens.
    warehouse: Path | None = None
    # Where broken records go, if they are not to stop the load.
    rejects: Rejects | None = None
    # About how many words a document is cut to.
    passage: int | None = None

    @classmethod
    def of(cls, options: LoadOptions, inherited: Tokenizer | None = None) -> "Loading":
        """Check the options. `inherited`, a model's settings, supplies what they leave out."""
        given = cast(LoadOptions, checked(options))
        finds_language = inherited is None and "language" not in given
        return cls(_tokenizer(options, inherited or Words()), given, finds_language=finds_language)

    def in_language(self, found: str) -> "Loading":
        language = _language(found, type(self.tokenizer), self.tokenizer)
        if language.endswith(UNCUT):
            raise LmsqlError(
                f"{language_name(found)} has no spaces between words, and the dictionary that "
                f"finds them is the extra `icu`. {how_to_install('icu')} Or use "
                f"{option('tokenizer', 'characters')}."
            )
        tokenizer = replace(self.tokenizer, language=language)
        return replace(self, tokenizer=tokenizer, finds_language=False)

    @property
    def encoding(self) -> str | None:
        """Without one, each file's own is detected."""
        return self.options.get("encoding")


def checked(options: TableOptions) -> TableOptions:
    """Those that were given, with `input_format` as a suffix."""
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
            f"{option('header_row')} is a row's number from 1, or 0 for no header, not {row!r}.",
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
        from lmsql.readers.phrase_lists import read_phrases

        phrases = read_phrases(file)
    if name is None:
        return replace(default, segment=segment, language=language, phrases=phrases)
    return kind(segment, language, phrases, default.rules).chosen(name, default)


def _language(given: str, kind: type[Tokenizer], default: Tokenizer) -> str:
    inherited = base_language(default.language)
    code = inherited if given == inherited else language_code(given)
    if code == inherited:
        return default.language
    needs_icu = kind is Words and language_rules(code).is_unspaced
    return code + UNCUT if needs_icu and not has_extra("icu") else code


def _format_suffix(name: str) -> str:
    """The suffix of files in this format."""
    known = [*_NAMED, *sorted(suffix[1:] for suffix in INPUT_FORMATS)]
    plain = str(name).lower().removeprefix(".")
    require(
        plain in known,
        f"'{name}' is not an input format. Use one of {', '.join(known)}.{suggest(plain, known)}",
    )
    return _NAMED.get(plain, f".{plain}")


def _check_encoding(name: str) -> None:
    try:
        # Unlike codecs.lookup, this also refuses codecs that are not for text, such as base64.
        "a".encode(name)
    except (LookupError, ValueError):
        raise UsageError(
            f"'{name}' is not a known encoding. Use one such as utf-8, utf-16 or windows-1252."
        ) from None
