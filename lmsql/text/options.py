"""The options of a load, checked before any file is opened. Imports nothing heavy."""

import os
from dataclasses import dataclass
from typing import TypedDict

from lmsql.core.errors import UsageError, require, suggest
from lmsql.core.settings import Segment, choose
from lmsql.text.language.codes import (
    UNCUT,
    UNSPACED_LANGUAGES,
    base_language,
    has_icu,
    language_code,
)
from lmsql.text.tokenize.tokenizer import Tokenizer, Words


class LoadOptions(TypedDict, total=False):
    """Keyword arguments of every function that reads files. None means "not given"."""

    tokenizer: str | None
    segment: str | None
    language: str | None
    encoding: str | None
    text_column: str | None
    id_column: str | None
    metadata: str | os.PathLike[str] | None
    chapters: bool | None
    phrases: str | os.PathLike[str] | None


@dataclass(frozen=True)
class Loading:
    """How files become tokens. Without an encoding, each file's own is detected."""

    tokenizer: Tokenizer
    encoding: str | None
    text_column: str | None = None
    id_column: str | None = None
    # A sheet with a row for each source file.
    metadata: str | os.PathLike[str] | None = None
    chapters: bool = False

    @classmethod
    def of(cls, options: LoadOptions, inherited: Tokenizer | None = None) -> "Loading":
        """Check the options. `inherited`, a model's settings, supplies what they leave out."""
        known = LoadOptions.__annotations__
        for key in options:
            require(key in known, f"There is no option '{key}'.{suggest(key, known)}")
        encoding = options.get("encoding")
        if encoding is not None:
            _check_encoding(encoding)
        return cls(
            _tokenizer(options, inherited or Words()),
            encoding,
            options.get("text_column"),
            options.get("id_column"),
            options.get("metadata"),
            bool(options.get("chapters")),
        )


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
    return kind(segment, language, phrases)


def _language(given: str, kind: type[Tokenizer], default: Tokenizer) -> str:
    inherited = base_language(default.language)
    code = inherited if given == inherited else language_code(given)
    if code == inherited:
        return default.language
    needs_icu = kind is Words and code in UNSPACED_LANGUAGES
    return code + UNCUT if needs_icu and not has_icu() else code


def _check_encoding(name: str) -> None:
    try:
        # Unlike codecs.lookup, this also refuses codecs that are not for text, such as base64.
        "a".encode(name)
    except (LookupError, ValueError):
        raise UsageError(
            f"'{name}' is not a known encoding. Use one such as utf-8, utf-16 or windows-1252."
        ) from None
