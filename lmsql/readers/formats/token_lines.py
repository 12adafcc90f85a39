"""CoNLL-U, vertical files and tagged text: tokens, in their own sentences and documents."""

import hashlib
import html
import re
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from contextlib import ExitStack
from dataclasses import dataclass, field
from itertools import chain, islice
from operator import itemgetter
from typing import NamedTuple

from lmsql.core.errors import LmsqlError
from lmsql.core.layers import UNIVERSAL_TAGS
from lmsql.readers.documents.stream import Annotated, Ending
from lmsql.readers.formats.annotated import Word, annotated_sentence
from lmsql.readers.formats.tagged import Tagging
from lmsql.readers.options import Loading
from lmsql.readers.sources.decoding import NoTextError, decode, read_bytes, split_lines
from lmsql.readers.sources.finding import STANDARD_INPUT, Source, printable
from lmsql.readers.sources.remarks import Remark
from lmsql.readers.tables.names import column_name
from lmsql.readers.tables.table import MAX_COLUMNS
from lmsql.tokenize.spaces import BLANK

_FIELDS = 10
_COMMENT = re.compile(r"#\s*(newdoc|newpar|text)(?:\s+id)?\s*(?:=(.*))?")
# CoNLL-U has no column for names, so treebanks and taggers put them in the last.
_NAMED_ENTITY = re.compile(r"(?i)(?:^|\|)(?:NER?|name)=([^|\s]+)")
_ID = re.compile(r"([0-9]{1,9})(?:([-.])([0-9]{1,9}))?")

_TAG = re.compile(r"<(/?)([A-Za-z][\w.:-]*+)((?:\s.*)?/?)>")
_ATTRIBUTE = re.compile(r"""(?<![\w.:-])([\w.:-]++)\s*=\s*(?:"([^"]*)"|'([^']*)'|([^\s"']+))""")
_ESCAPED = re.compile(r"&(?:amp|lt|gt|quot|apos|#[0-9]{1,7}|#x[0-9a-fA-F]{1,6});")
# The comment in which Korp's files name their columns.
_COLUMNS = re.compile(r"<!--\s*#vrt positional-attributes:(.*)-->", re.IGNORECASE)
_DOCUMENTS = {"text", "doc", "document", "article"}
_PARAGRAPHS = {"p", "paragraph", "head", "u"}
_SENTENCES = {"s", "sentence"}
_UNKNOWN = {"<unknown>", "<UNKNOWN>", "_", "@card@", "@ord@", "__UNDEF__"}
_ENDS_SENTENCE = re.compile(r"[.!?…。！？؟।]+")
_CLOSES = re.compile(r"[.!?…。！？؟।”’»)\]]+|''")
# Sketch Engine's `lempos` is a lemma and a part of speech: `go-v`.
_LEMPOS = re.compile(r"(?<=.)-[a-z]\Z")
# The lines from which the columns are told apart.
_SAMPLE = 5000
_MOST_GUESSED = 4
_TAG_LIKE = re.compile(r"[A-Za-z][^\s=|]{0,15}")
# What files call each field of `Word`, the likeliest name first.
_COLUMN_NAMES = {
    "form": ("word", "form"),
    "lemma": ("lemma", "lempos"),
    "pos": ("upos",),
    "tag": ("tag", "xpos", "pos"),
    "morph": ("morph", "feats", "msd"),
    "dep": ("deprel", "dep"),
    "head": ("dephead", "head"),
    "entity": ("entity", "ner", "ne"),
}
_GUESSED = Remark(
    "Guessed what the columns hold in {files}",
    "To name the columns, add a first line such as "
    "<!-- #vrt positional-attributes: word pos lemma -->.",
)


class _Sentence(NamedTuple):
    gap: str  # The spaces before it; a blank line opens a paragraph.
    text: str
    words: Sequence[Word]
    conllu: str | None = None  # As `Annotated.conllu`.


@dataclass(frozen=True)
class _Opening:
    """Opens the document whose sentences follow. One with no sentences is passed over."""

    id: str | None = None
    title: str | None = None
    metadata: Mapping[str, str] = field(default_factory=dict)


def read_token_lines(source: Source, loading: Loading) -> Iterator[Annotated | Ending]:
    """A document needs the file's checksum before the file has ended, so it is read twice."""
    with ExitStack() as stack:
        twice, digest = source, hashlib.sha256()
        if source.path == STANDARD_INPUT or (source.is_plain_file and not source.place.is_file()):
            copy = stack.enter_context(source.local())
            twice = Source(str(copy), "", stored=lambda: copy.open("rb"))
        for block in read_bytes(twice):
            digest.update(block)
        blocks = decode(read_bytes(twice), source.name, loading.encoding, source.remarks)
        read = {".conllu": _read_conllu, ".tagged": _read_tagged}.get(source.suffix, _read_vertical)
        stream = read(split_lines(blocks, source.name), source)
        yield from _documents(stream, source, digest.hexdigest())


def _documents(
    stream: Iterable[_Opening | _Sentence], source: Source, checksum: str
) -> Iterator[Annotated | Ending]:
    """One without an id takes the file's, and then its own number."""
    file, path = printable(source.id), printable(source.path)
    opening, offset, ended = _Opening(file), 0, 0
    for item in chain(stream, [_Opening()]):
        if isinstance(item, _Sentence):
            gap, text = item.gap if offset else "", item.text.strip(BLANK) or "_"
            yield annotated_sentence(offset, gap, text, item.words, item.conllu)
            offset += len(gap) + len(text)
            continue
        if offset:
            offset, ended = 0, ended + 1
            name = opening.id or f"{file}-{ended}"
            yield Ending(name, path, checksum, "", opening.title, None, opening.metadata)
        opening = item
    if not ended:
        raise NoTextError(f"Cannot read {source.name}: it has no sentence. Give one that has.")


@dataclass
class _Block:
    """The lines of one sentence of CoNLL-U."""

    comments: dict[str, str] = field(default_factory=dict)
    words: list[Word] = field(default_factory=list)
    written: list[str] = field(default_factory=list)  # Tokens, with the spaces after them.
    kept: list[str] = field(default_factory=list)  # Other comments, and lines of ranges.
    covered: int = 0  # The last word of the latest multiword token.


def _read_conllu(lines: Iterable[str], source: Source) -> Iterator[_Opening | _Sentence]:
    """https://universaldependencies.org/format.html"""
    gap = ""
    for sentence in _blocks(lines, source.name):
        comments, written = sentence.comments, "".join(sentence.written)
        if "newdoc" in comments:
            yield _Opening(comments["newdoc"])
        text = comments.get("text", "").strip(BLANK) or written
        gap = "\n\n" if "newpar" in comments else gap
        yield _Sentence(gap, text, sentence.words, "\n".join(sentence.kept))
        gap = " " if written.endswith(" ") else ""


def _blocks(lines: Iterable[str], name: str) -> Iterator[_Block]:
    sentence = _Block()
    for number, line in enumerate(chain(lines, [""]), 1):
        if not (line := line.strip()):
            if sentence.words:
                yield sentence
                sentence = _Block()
        elif line.startswith("#"):
            if comment := _COMMENT.fullmatch(line):
                sentence.comments[comment[1]] = (comment[2] or "").strip()
            else:
                sentence.kept.append(line)
        elif fault := _add(sentence, line.split("\t")):
            raise LmsqlError(f"Cannot read {name} as CoNLL-U: line {number:,} {fault}.")


def _add(sentence: _Block, fields: list[str]) -> str | None:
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
        entity = found[1] if (found := _NAMED_ENTITY.search(fields[-1])) else ""
        given = lemma if lemma != "_" or form == "_" else None
        sentence.words.append(Word(form, given, pos, tag, morph, dep, head, entity))
    return None


def _read_vertical(lines: Iterable[str], source: Source) -> Iterator[_Opening | _Sentence]:
    """The format of Corpus Workbench and Sketch Engine, whose lines may also be XML tags."""
    lines = iter(lines)
    sample = list(islice(lines, _SAMPLE))
    word_of = _columns([line.strip() for line in sample], source)
    structure = _Structure(source.name)
    for line in chain(sample, lines):
        line = line.strip()
        if not line:
            yield from () if structure.in_sentence else structure.close_sentence()
        elif line[0] == "<" and (tag := _tag(line)):
            yield from structure.tag(tag[2].lower(), bool(tag[1]), tag[3])
        elif not line.startswith(("<!--", "<?", "<!DOCTYPE")):
            yield from structure.add(word_of(line.split("\t")))
    yield from structure.close_sentence()


def _read_tagged(lines: Iterable[str], source: Source) -> Iterator[_Opening | _Sentence]:
    """`word/TAG` or `word_TAG`. A line's end closes a sentence, unless the lines are wrapped."""
    lines = iter(lines)
    sample = list(islice(lines, _SAMPLE))
    style, structure = Tagging.of(sample, source.name), _Structure(source.name)
    for line in chain(sample, lines):
        if not line.strip():
            yield from structure.tag("p", True, "")
        for item in style.items(line):
            if isinstance(item, str):
                yield from structure.tag(item.strip("/"), item.startswith("/"), "")
            else:
                yield from structure.add(Word(item[0], item[2], tag=item[1]))
        if not (style.is_wrapped or structure.in_sentence):
            yield from structure.close_sentence()
    yield from structure.close_sentence()


def _tag(line: str) -> re.Match[str] | None:
    """`<unk>`, a tab and `<unknown>` is a token."""
    return None if re.match(r"<[^\s>]*>\t", line) else _TAG.fullmatch(line)


def _unescaped(text: str) -> str:
    if "&" in text:
        text = _ESCAPED.sub(lambda entity: html.unescape(entity[0]), text)
    return " ".join(text.split())


def _columns(sample: list[str], source: Source) -> Callable[[list[str]], Word]:
    """How the fields of a line give its word."""
    rows = [line.split("\t") for line in sample if line and line[0] != "<"]
    if 2 * sum(len(row) == 1 and " " in row[0] for row in rows) > len(rows):
        raise LmsqlError(
            f"Cannot read {source.name} as a vertical file: its lines have spaces and no tabs. "
            "Give each token a line, with tabs between its columns."
        )
    if named := next(filter(None, map(_COLUMNS.match, sample)), None):
        columns = _named([each.rstrip("/") for each in named[1].lower().split()])
    else:
        columns = _guessed(rows)
        if any(len(row) > 1 for row in rows):
            taken = [f"column {at + 1} as {name}" for name, at in columns.items() if at]
            source.remarks.add(_GUESSED, source.name, " and ".join(taken) or "none")
    lemmas = [
        _first_of_set(row[at]) for row in rows if (at := columns.get("lemma", len(row))) < len(row)
    ]
    is_lempos = 2 * sum(bool(_LEMPOS.search(each)) for each in lemmas) > len(lemmas)

    def word_of(fields: list[str]) -> Word:
        given = {name: _unescaped(fields[at]) for name, at in columns.items() if at < len(fields)}
        given |= {name: _first_of_set(given[name]) for name in ("lemma", "tag") if name in given}
        form, lemma = given.pop("form", None) or _unescaped(fields[0]), given.pop("lemma", "")
        lemma = _LEMPOS.sub("", lemma) if is_lempos else lemma
        layers = {name: value for name, value in given.items() if value not in _UNKNOWN}
        return Word(form, None if lemma in _UNKNOWN else lemma, **layers)

    return word_of


def _first_of_set(value: str) -> str:
    """Corpus Workbench writes the readings of a word as `|hund|hunda|`, and none as `|`."""
    return value[1:].partition("|")[0] if value.startswith("|") and value.endswith("|") else value


def _named(names: list[str]) -> dict[str, int]:
    """The column of each field of `Word` that the file has."""
    columns = {
        field: names.index(found[0])
        for field, usual in _COLUMN_NAMES.items()
        if (found := [name for name in usual if name in names])
    }
    if "pos" in names and names.index("pos") != columns["tag"]:
        columns.setdefault("pos", names.index("pos"))
    return columns


def _guessed(rows: list[list[str]]) -> dict[str, int]:
    """A tag is short, has a letter, and is not the word in lower case."""
    columns = {} if (lemma := _lemma_column(rows)) is None else {"lemma": lemma}
    words = [row for row in rows if row[0].isalpha()]
    for column in range(1, min(max(map(len, words), default=0), _MOST_GUESSED)):
        values = [(row[0], row[column]) for row in words if column < len(row)]
        tags = [tag for form, tag in values if _TAG_LIKE.fullmatch(tag) and tag != form.lower()]
        if column != lemma and 2 * len(tags) > len(words):
            is_universal = set(tags) <= set(UNIVERSAL_TAGS)
            columns.setdefault("pos" if is_universal else "tag", column)
    return dict(sorted(columns.items(), key=itemgetter(1)))


def _lemma_column(rows: list[list[str]]) -> int | None:
    """The first column whose values mostly begin as the words do, but not a mere copy of them."""
    words = [[_first_of_set(f).casefold() for f in row[:20]] for row in rows if row[0].isalpha()]
    alike = [
        column
        for column in range(1, max(map(len, words), default=0))
        if 2 * sum(_begin_alike(row[0], row[column]) for row in words if column < len(row))
        >= len(words)
    ]
    differing = (n for n in alike if any(row[n : n + 1] != row[:1] for row in words))
    return next(chain(differing, alike), None)


def _begin_alike(form: str, lemma: str) -> bool:
    return form[:2] == _LEMPOS.sub("", lemma)[:2]


class _Structure:
    """Gathers words into sentences. Without <s>, a blank line or a full stop ends one."""

    def __init__(self, name: str) -> None:
        self.in_sentence = False
        self._name = name
        self._documents: dict[str, dict[str, str]] = {}  # The attributes of each open one.
        self._keys: set[str] = set()
        self._words: list[Word] = []
        self._written: list[str] = []
        self._gap = self._space = " "
        self._has_ended = False

    def add(self, word: Word) -> Iterator[_Sentence]:
        if not word.form.strip(BLANK):
            return
        if not self.in_sentence:
            if self._has_ended and not _CLOSES.fullmatch(word.form):
                yield from self.close_sentence()
            self._has_ended |= bool(_ENDS_SENTENCE.fullmatch(word.form))
        if self._words:
            self._written.append(self._space)
        else:
            self._gap = self._space
        self._words.append(word)
        self._written.append(word.form)
        self._space = " "

    def tag(self, tag: str, closes: bool, attributes: str) -> Iterator[_Opening | _Sentence]:
        if tag == "g":  # Glue: no space comes here.
            self._space = self._space.strip(" ")
        elif tag in _SENTENCES or tag in _PARAGRAPHS or tag in _DOCUMENTS:
            yield from self.close_sentence()
            self.in_sentence = tag in _SENTENCES and not closes and not attributes.endswith("/")
        if tag in _PARAGRAPHS:
            self._space = "\n\n"
        elif tag in _DOCUMENTS:
            self._documents.pop(tag, None)
            if not closes:
                self._documents[tag] = {
                    key.lower(): _unescaped("".join(value))
                    for key, *value in _ATTRIBUTE.findall(attributes)
                }
            yield self._opening()

    def close_sentence(self) -> Iterator[_Sentence]:
        if self._words:
            yield _Sentence(self._gap, "".join(self._written), self._words)
        self._words, self._written, self._has_ended = [], [], False

    def _opening(self) -> _Opening:
        said = {key: value for each in self._documents.values() for key, value in each.items()}
        name, title = said.pop("id", None), said.pop("title", None)
        metadata = {column_name(key): value for key, value in said.items() if value}
        self._keys.update(metadata)
        if len(self._keys) > MAX_COLUMNS:
            raise LmsqlError(
                f"Cannot read {self._name}: its documents' attributes make more than "
                f"{MAX_COLUMNS:,} columns. Remove those that are not needed."
            )
        return _Opening(name, title or None, metadata)
