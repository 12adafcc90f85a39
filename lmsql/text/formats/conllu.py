"""CoNLL-U, with its own documents, paragraphs, sentences, words and lemmas.

The format is at https://universaldependencies.org/format.html.
"""

import hashlib
import re
import unicodedata
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field
from itertools import chain

from lmsql.core.errors import LmsqlError
from lmsql.text.documents.document_stream import Annotated, Ending
from lmsql.text.options import Loading
from lmsql.text.sources.decoding import NoTextError, decode_source, read_bytes
from lmsql.text.sources.finding import Source, printable
from lmsql.text.sources.lines import split_lines
from lmsql.text.tokenize.spaces import BLANK

_FIELDS = 10
_COMMENT = re.compile(r"#\s*(newdoc|newpar|text)(?:\s+id)?\s*(?:=(.*))?")
_ID = re.compile(r"([0-9]{1,9})(?:([-.])([0-9]{1,9}))?")


@dataclass
class _Sentence:
    comments: dict[str, str] = field(default_factory=dict)
    forms: list[str] = field(default_factory=list)
    lemmas: list[str | None] = field(default_factory=list)
    written: list[str] = field(default_factory=list)  # Tokens, with the spaces after them.
    covered: int = 0  # The last word of the latest multiword token.


def read_conllu(source: Source, loading: Loading) -> Iterator[Annotated | Ending]:
    # A document ends before its file does, and already needs the checksum.
    digest = hashlib.sha256()
    for _ in read_bytes(source, digest.update):
        pass
    blocks = decode_source(source, loading.encoding)
    path, checksum = printable(source.path), digest.hexdigest()
    name, gap = printable(source.id), ""
    offset = documents = 0
    for sentence in _sentences(split_lines(blocks, source.name), source.name):
        if "newdoc" in sentence.comments:
            if offset:
                yield Ending(name, path, checksum, "")
                offset, documents = 0, documents + 1
            name = sentence.comments["newdoc"] or f"{printable(source.id)}-{documents + 1}"
        if not offset:
            gap = ""
        elif "newpar" in sentence.comments:
            gap = "\n\n"
        written = "".join(sentence.written)
        text = sentence.comments.get("text", "").strip(BLANK) or written.strip(BLANK) or "_"
        yield Annotated(offset, gap, text, sentence.forms, sentence.lemmas)
        offset += len(gap) + len(text)
        gap = " " if written.endswith(" ") else ""
    if not offset:
        raise NoTextError(f"Cannot read {source.name}: it has no sentence. Give one that has.")
    yield Ending(name, path, checksum, "")


def _sentences(lines: Iterable[str], name: str) -> Iterator[_Sentence]:
    sentence = _Sentence()
    for number, line in enumerate(chain(lines, [""]), 1):
        if not (line := line.strip()):
            if sentence.forms:
                yield sentence
                sentence = _Sentence()
        elif line.startswith("#"):
            if comment := _COMMENT.fullmatch(line):
                sentence.comments[comment[1]] = (comment[2] or "").strip()
        elif fault := _add(sentence, line.split("\t")):
            raise LmsqlError(f"Cannot read {name} as CoNLL-U: line {number:,} {fault}.")


def _add(sentence: _Sentence, fields: list[str]) -> str | None:
    """Take in a line of a word, a multiword token or an empty node; or say what is wrong."""
    if len(fields) != _FIELDS:
        return f"needs {_FIELDS} fields with tabs between, and has {len(fields)}. Write _ for none"
    place, form, lemma = _ID.fullmatch(fields[0]), fields[1].strip(), fields[2].strip()
    if not (place and form):
        return "lacks a number or a form. Begin it with both"
    first, mark, last = place.groups()
    if mark == ".":
        return None
    if int(first) != len(sentence.forms) + 1:
        return (
            f"has word {first} where {len(sentence.forms) + 1} is due. "
            "Number the words from 1, and leave an empty line between sentences"
        )
    if int(first) > sentence.covered:
        sentence.written.append(form if "SpaceAfter=No" in fields[-1] else f"{form} ")
    if mark:
        sentence.covered = int(last)
    else:
        sentence.forms.append(_token(form))
        sentence.lemmas.append(_token(lemma) if lemma and (lemma != "_" or form == "_") else None)
    return None


def _token(written: str) -> str:
    """N-grams and ARPA files part tokens with plain spaces, so none may hold one."""
    return unicodedata.normalize("NFC", written).replace(" ", "\xa0")
