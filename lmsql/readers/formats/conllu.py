"""CoNLL-U, with its own documents, paragraphs, sentences, words, lemmas and layers.

The format is at https://universaldependencies.org/format.html.
"""

import re
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field
from itertools import chain

from lmsql.core.errors import LmsqlError
from lmsql.readers.formats.annotated import Opening, Sentence, Word
from lmsql.readers.sources.finding import Source
from lmsql.tokenize.spaces import BLANK

_FIELDS = 10
_COMMENT = re.compile(r"#\s*(newdoc|newpar|text)(?:\s+id)?\s*(?:=(.*))?")
# CoNLL-U has no column for names, so treebanks and taggers put them in the last.
_ENTITY = re.compile(r"(?i)(?:^|\|)(?:NER?|name)=([^|\s]+)")
_ID = re.compile(r"([0-9]{1,9})(?:([-.])([0-9]{1,9}))?")


@dataclass
class _Sentence:
    comments: dict[str, str] = field(default_factory=dict)
    words: list[Word] = field(default_factory=list)
    written: list[str] = field(default_factory=list)  # Tokens, with the spaces after them.
    kept: list[str] = field(default_factory=list)  # Other comments, and lines of ranges.
    covered: int = 0  # The last word of the latest multiword token.


def read(lines: Iterable[str], source: Source) -> Iterator[Opening | Sentence]:
    gap = ""
    for sentence in _sentences(lines, source.name):
        comments, written = sentence.comments, "".join(sentence.written)
        if "newdoc" in comments:
            yield Opening(comments["newdoc"])
        text = comments.get("text", "").strip(BLANK) or written
        gap = "\n\n" if "newpar" in comments else gap
        yield Sentence(gap, text, sentence.words, "\n".join(sentence.kept))
        gap = " " if written.endswith(" ") else ""


def _sentences(lines: Iterable[str], name: str) -> Iterator[_Sentence]:
    sentence = _Sentence()
    for number, line in enumerate(chain(lines, [""]), 1):
        if not (line := line.strip()):
            if sentence.words:
                yield sentence
                sentence = _Sentence()
        elif line.startswith("#"):
            if comment := _COMMENT.fullmatch(line):
                sentence.comments[comment[1]] = (comment[2] or "").strip()
            else:
                sentence.kept.append(line)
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
    if int(first) != len(sentence.words) + 1:
        return (
            f"has word {first} where {len(sentence.words) + 1} is due. "
            "Number the words from 1, and leave an empty line between sentences"
        )
    if int(first) > sentence.covered:
        sentence.written.append(form if "SpaceAfter=No" in fields[-1] else f"{form} ")
    if mark:
        sentence.covered = int(last)
        sentence.kept.append(f"{fields[0]}\t{form}")
    else:
        pos, tag, morph, head, dep = map(str.strip, fields[3:8])
        entity = found[1] if (found := _ENTITY.search(fields[-1])) else ""
        given = lemma if lemma != "_" or form == "_" else None
        sentence.words.append(Word(form, given, pos, tag, morph, dep, head, entity))
    return None
