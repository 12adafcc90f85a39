"""One file of running text as a document, or as a document for each chapter or turn.

Its format's reader gives the text, which then loses Project Gutenberg's licence, any double
spacing and a printer's hyphens. Exported tokens are taken as they stand.
"""

import codecs
import hashlib
import re
from collections.abc import Callable, Generator, Iterable, Iterator
from contextlib import suppress
from dataclasses import replace
from itertools import chain, islice, pairwise
from pkgutil import resolve_name

import polars as pl

from lmsql.core.choices import Segment
from lmsql.core.errors import option
from lmsql.core.notices import counted, guessed, warn
from lmsql.readers.documents.gutenberg import Trimmer
from lmsql.readers.documents.stream import Ending, Piece, Tokenized, pieces
from lmsql.readers.documents.turns import as_transcript, spoken_pieces, turn_documents
from lmsql.readers.formats.broken_words import seems_hyphenated, unbroken
from lmsql.readers.formats.content import Content, LeftOut, whole
from lmsql.readers.formats.detection import (
    MARKDOWN,
    PAGE_PARTS,
    READ_WHOLE,
    SUBTITLES,
    TRANSCRIPT,
    UNSUPPORTED,
    XML,
    warn_of_markup,
)
from lmsql.readers.formats.exported_tokens import Export, recognised
from lmsql.readers.options import Loading
from lmsql.readers.sources import decoding
from lmsql.readers.sources.decoding import (
    NoTextError,
    decode,
    decode_source,
    read_bytes,
    split_lines,
)
from lmsql.readers.sources.finding import Source, Tally, printable
from lmsql.readers.sources.remarks import Remark
from lmsql.tokenize.spaces import BLANK, LINE_END
from lmsql.tokenize.tokenizer import Tokenizer

_JOINED = Remark(
    "Took out the blank line after every wrapped line of {files}",
    f"{option('input_format', 'text')} leaves them in.",
)
_LEFT = Remark(
    "A blank line follows every wrapped line, so each line counts as a sentence in {files}",
    f"Give {option('double_spaced', True)} to join the lines.",
    warns=True,
)

_MENDED = Remark(
    "Joined words that a hyphen broke at a line's end, where they also occur whole, in {files}",
    f"{option('input_format', 'text')} leaves them broken.",
)
_NO_TURNS = Remark(
    "Found no turns in {files}",
    f"If speakers' labels open its lines, give {option('input_format', 'transcript')}.",
    warns=True,
)

_TWO_LINE_ENDS = re.compile(rf"{LINE_END}[^\S\r\n]*({LINE_END})")
_FINISHED = re.compile(r"[.!?…。！？؟।][\"'”’»」』)\]]*$")
# How many characters are judged, from the middle of the first block.
_SAMPLE = 8000
# The widths at which prose is wrapped.
_WIDTHS = range(30, 140)

_LINES_AT_ONCE = 20_000
# The readers that take a file on disk.
_BINARY = {
    ".epub": "html:read_epub",
    ".docx": "word_processors:read_docx",
    ".odt": "word_processors:read_odt",
    ".pdf": "pdf:read_pdf",
}
_LEFT_OUT = Remark("Left out of {files}")
_DECLARED = re.compile(rb"""\s*<\?xml\s[^>]{0,100}?encoding\s*=\s*["']([\w.:-]{1,40})["']""")


def read_prose(source: Source, loading: Loading, trimmed: Tally) -> Iterator[Piece | Ending]:
    if source.read_as == TRANSCRIPT:  # Its own suffix says how to get at its text.
        source = replace(source, read_as=None)
    digest, suffix, name = hashlib.sha256(), source.suffix, source.name
    if suffix in UNSUPPORTED or (source.in_folder and suffix in PAGE_PARTS):
        remedy = UNSUPPORTED.get(suffix, "Name the file itself")
        raise NoTextError(f"Cannot read {name}: {suffix} files are not supported. {remedy}.")
    if suffix not in READ_WHOLE:
        blocks = decode_source(source, loading.encoding, digest.update)
        export, blocks = recognised(blocks, source, loading)
        if export:
            yield from _exported_tokens(blocks, source, export, loading.tokenizer)
            return
        if source.opens and not source.read_as and "input_format" not in loading.options:
            warn_of_markup(first := next(blocks, ""), source)
            blocks = chain([first], blocks)
        yield from _document(Content([]), blocks, digest.hexdigest, source, loading, trimmed)
        return
    contents = list(_read_whole(source, loading, digest.update))
    if left_out := {each for content in contents for each in content.left_out}:
        source.remarks.add(_LEFT_OUT, name, _listed(sorted(left_out)))
    # If all are empty, the first is read for the error that says so.
    contents = [each for each in contents if each.text.strip(BLANK)] or contents[:1]
    for number, content in enumerate(contents, 1):
        own = source
        if content.id is not None:  # One of a corpus, so not worth a notice of its own.
            own = replace(source, id=content.id or f"{source.id}-{number}", in_folder=True)
        blocks = _blocks(content.text)
        yield from _document(content, blocks, digest.hexdigest, own, loading, trimmed)


def _listed(names: list[LeftOut]) -> str:
    return " and ".join(filter(None, [", ".join(names[:-1]), names[-1]]))


def _exported_tokens(
    blocks: Iterable[str], source: Source, export: Export, tokenizer: Tokenizer
) -> Iterator[Piece | Ending]:
    """One document. An empty line is a sentence, whose end a model still predicts."""
    digest, lines = hashlib.sha256(), split_lines(blocks, source.name)
    offset, line_end, has_tokens = 0, "", False
    while run := list(islice(lines, _LINES_AT_ONCE)):
        digest.update("".join(run).replace("\r", "").encode())
        rows = export.sentences(pl.Series(run), tokenizer)
        for text, tokens in zip(rows["text"], rows["forms"].list.join(" "), strict=True):
            # An empty line takes its own end as a gap, since only a first piece has offset 0.
            gap, line_end = (line_end, "\n") if text else (line_end + "\n", "")
            yield Tokenized(offset, gap, text, tokens)
            offset, has_tokens = offset + len(gap) + len(text), has_tokens or bool(tokens)
    if not has_tokens:
        raise NoTextError(f"Cannot read {source.name}: it is empty. Give one that holds some text.")
    yield Ending(printable(source.id), printable(source.path), digest.hexdigest(), line_end)


def _read_whole(
    source: Source, loading: Loading, observe: Callable[[bytes], None]
) -> Iterable[Content]:
    """The file's documents. Readers are slow to import, so each waits until it is needed."""
    suffix, name, encoding = source.suffix, source.name, loading.encoding
    if suffix in _BINARY:
        with source.local() as path:
            for _ in read_bytes(Source(str(path), "", stored=lambda: path.open("rb")), observe):
                pass
            return [resolve_name(f"lmsql.readers.formats.{_BINARY[suffix]}")(path, name)]
    blocks = read_bytes(source, observe)
    if suffix == ".rtf":
        from lmsql.readers.formats.rtf import read_rtf

        return [read_rtf(whole((each.decode("latin-1") for each in blocks), name), name, encoding)]
    if suffix in XML:
        from lmsql.readers.formats.tei import read_xml

        first = next(blocks, b"")
        blocks = filter(None, chain([first], blocks))
        texts = decode(blocks, name, encoding or _declared_encoding(first), source.remarks)
        return read_xml(whole(texts, name), source)
    markup = whole(decode(blocks, name, encoding, source.remarks), name)
    if suffix in SUBTITLES:
        from lmsql.readers.formats.subtitles import read_subtitles

        return [read_subtitles(markup, name)]
    if suffix == ".cha":
        from lmsql.readers.formats.childes import read_childes

        return [read_childes(markup, name)]
    from lmsql.readers.formats.html import read_html, read_markdown

    return [(read_markdown if suffix in MARKDOWN else read_html)(markup, name)]


def _declared_encoding(opening: bytes) -> str | None:
    """What an XML declaration names. One that is legible as ASCII is wrong to say UTF-16."""
    if declared := _DECLARED.match(opening):
        with suppress(LookupError, ValueError):
            if declared[0].decode(name := declared[1].decode()) == declared[0].decode("latin-1"):
                return codecs.lookup(name).name
    return None


def _document(
    content: Content,
    blocks: Iterator[str],
    checksum: Callable[[], str],
    source: Source,
    loading: Loading,
    trimmed: Tally,
) -> Iterator[Piece | Ending]:
    """`blocks` are its text, and `content` is what its format says about the text."""
    tokenizer = loading.tokenizer
    # Removing text from the middle would move the offsets of a format's headings.
    is_placed = loading.options.get("chapters") and (content.paragraphs or content.chapters)
    book = Trimmer(between_books=not is_placed)
    if not (tokenizer.is_verbatim or content.is_marked):
        blocks = book.body(blocks, opens=source.opens, closes=source.closes)
    if not content.is_marked and source.opens:
        content, blocks = as_transcript(content, blocks, source, loading)
    joins_lines = False
    if not content.is_marked:
        blocks, joins_lines = _spacing(blocks, source, loading)
        blocks = _hyphenation(blocks, source, loading)
    respaced = _single_spaced if joins_lines else iter

    def ending(tail: str) -> Ending:
        names = printable(source.id), printable(source.path)
        author = book.author or content.author
        metadata = {**({"author": author} if author else {}), **content.metadata}
        title = book.title or content.title
        return Ending(*names, None if source.slice else checksum(), tail, title, None, metadata)

    def read(blocks: Iterator[str], start: int) -> Generator[Piece, None, Ending]:
        if content.is_marked:
            return ending((yield from spoken_pieces("".join(blocks), start, content, tokenizer)))
        return ending((yield from pieces(respaced(blocks), source.name, tokenizer)))

    by_turn = bool(loading.options.get("turns") and content.turns)
    by_chapter = loading.options.get("chapters") and not by_turn
    sections = []
    if by_turn:
        yield from turn_documents(content, ending(""), source, tokenizer)
    elif by_chapter:
        from lmsql.readers.documents.chapters import sections_of

        text = whole(blocks, source.name)
        removed = 0 if content.turns else book.header_length
        sections, blocks = sections_of(text, content, removed), _blocks(text)
    start = 0
    for section in sections:
        own = yield from read(_blocks(section.text), start)
        metadata = {**own.metadata, "heading": section.heading}
        yield replace(
            own, id=f"{own.id}#{section.label}", chapter=section.chapter, metadata=metadata
        )
        start += len(section.text)
    if not (sections or by_turn):
        yield (yield from read(blocks, 0))
    if loading.options.get("turns") and not by_turn:
        source.remarks.add(_NO_TURNS, source.name)
    if by_chapter:
        _tell_of_chapters(sum(each.chapter is not None for each in sections), source)
    if book.trimmed and source.opens:
        trimmed.add(source.name)
    if book.holds_more_books:
        warn(
            f"There are several Project Gutenberg books in {source.name}, and the licences "
            "between them count as text. Add each book as its own file."
        )


def _blocks(text: str) -> Iterator[str]:
    size = decoding.BLOCK_BYTES
    return (text[start : start + size] for start in range(0, len(text), size))


def _tell_of_chapters(count: int, source: Source) -> None:
    if not count:
        guessed(f"Found no chapters in {source.name}, so it is one document.")
    elif not source.in_folder:
        guessed(f"Found {counted(count, 'chapter')} in {source.name}.")


def _spacing(blocks: Iterable[str], source: Source, loading: Loading) -> tuple[Iterator[str], bool]:
    """The same text, and whether to read it as single-spaced."""
    if (given := loading.options.get("double_spaced")) is not None:
        return iter(blocks), given
    rest = iter(blocks)
    first = next(rest, "")
    joins = False
    if source.slice is None and seems_double_spaced(first, loading):
        joins = not loading.tokenizer.is_verbatim and source.read_as != ".txt"
        source.remarks.add(_JOINED if joins else _LEFT, source.name)
    return chain([first], rest), joins


def _hyphenation(blocks: Iterator[str], source: Source, loading: Loading) -> Iterator[str]:
    first = next(blocks, "")
    blocks = chain([first], blocks)
    if source.slice is None and has_broken_words(first, source, loading):
        return unbroken(blocks, lambda: source.remarks.add(_MENDED, source.name))
    return blocks


def has_broken_words(opening: str, source: Source, loading: Loading) -> bool:
    """Only in plain text whose lines are not its sentences."""
    tokenizer = loading.tokenizer
    is_kept = tokenizer.is_verbatim or tokenizer.segment is Segment.LINE or source.read_as
    return not is_kept and source.suffix not in READ_WHOLE and seems_hyphenated(opening)


def seems_double_spaced(opening: str, loading: Loading) -> bool:
    start = max(0, (len(opening) - _SAMPLE) // 2)
    is_harmless = loading.tokenizer.segment is Segment.LINE
    return not is_harmless and _is_double_spaced(opening[start : start + _SAMPLE])


def _single_spaced(blocks: Iterable[str]) -> Iterator[str]:
    """Every two line ends become one, so that a wider gap still separates paragraphs."""
    spaces = ""  # Those that end a block wait for the rest of their run.
    for block in blocks:
        if text := block.rstrip():
            yield _TWO_LINE_ENDS.sub(r"\1", spaces + text)
            spaces = ""
        spaces += block[len(text) :]
    yield _TWO_LINE_ENDS.sub(r"\1", spaces)


def _is_double_spaced(sample: str) -> bool:
    """Unlike verse and one-line paragraphs, wrapped lines stop in mid-sentence at one margin."""
    every = sample.strip().splitlines()
    lines = list(filter(None, map(str.rstrip, every)))
    if len(lines) < 3 or len(lines) > 0.55 * (len(every) + 1):
        return False
    width = sorted(map(len, lines))[len(lines) * 19 // 20]
    # Text that was wrapped by hand, or in a proportional font, has a ragged margin.
    margin = width - max(0, width - 50) // 2
    unfinished = [(a, b.split()[0]) for a, b in pairwise(lines) if not _FINISHED.search(a)]
    full = sum(len(line) + 1 + len(word) > margin for line, word in unfinished)
    continued = sum(not word[0].isupper() for _, word in unfinished)
    return (
        width in _WIDTHS
        and len(unfinished) >= max(2, len(lines) / 4)
        and full >= 0.7 * len(unfinished)
        and continued >= 0.5 * len(unfinished)
    )
