"""One file of prose as a document, or as a document for each chapter."""

import hashlib
from collections.abc import Callable, Iterable, Iterator
from dataclasses import replace
from importlib import import_module
from typing import TYPE_CHECKING

from lmsql.core.notices import counted, notice, warn
from lmsql.text.documents import double_spacing
from lmsql.text.documents.document_stream import Ending, Piece, pieces
from lmsql.text.documents.gutenberg import Trimmer
from lmsql.text.formats.content import Content, check_size
from lmsql.text.options import Loading
from lmsql.text.sources import decoding
from lmsql.text.sources.decoding import NoTextError, decode_source, read_bytes
from lmsql.text.sources.finding import Source, Tally, printable

if TYPE_CHECKING:
    from lmsql.text.documents.chapters import Section

# The module of `formats` that reads each: from decoded markup, or from a file.
_MARKUP = {
    **dict.fromkeys([".html", ".htm", ".xhtml"], "html"),
    **dict.fromkeys([".md", ".markdown"], "markdown"),
}
_BINARY = {".epub": "epub", ".docx": "word", ".pdf": "pdf"}
# Read as plain text, some of these would pass, with their markup counted as words.
_OTHER_FORMATS = {
    **dict.fromkeys([".doc", ".odt", ".rtf", ".pages"], "Save it as .docx"),
    **dict.fromkeys([".mobi", ".azw3"], "Convert it to .epub"),
    **dict.fromkeys([".tar", ".tgz", ".7z", ".rar"], "Unpack it first"),
    **dict.fromkeys([".xls", ".xlsb", ".ods", ".numbers"], "Save it as .xlsx"),
}
# What a browser saves beside a page.
_PAGE_PARTS = (".css", ".js", ".svg")
_BETWEEN_PARAGRAPHS = "\n\n"
PROSE_SUFFIXES = frozenset([".txt", *_MARKUP, *_BINARY])


def is_plain_text(source: Source) -> bool:
    return source.suffix not in (*_MARKUP, *_BINARY, *_OTHER_FORMATS, *_PAGE_PARTS, ".conllu")


def read_prose(
    source: Source, loading: Loading, trimmed: Tally, double_spaced: Tally
) -> Iterator[Piece | Ending]:
    digest, book = hashlib.sha256(), Trimmer()
    content, blocks = _opened(source, loading, digest.update)
    if not loading.tokenizer.is_verbatim:
        blocks = book.body(blocks, opens=source.opens, closes=source.closes)
    blocks = double_spacing.checked(blocks, source, loading, double_spaced)
    respaced = double_spacing.single_spaced if loading.options.get("double_spaced") else iter

    def ending(tail: str) -> Ending:
        names = printable(source.id), printable(source.path)
        author = book.author or content.author
        metadata = {"author": author} if author else {}
        checksum = None if source.slice else digest.hexdigest()
        return Ending(*names, checksum, tail, book.title or content.title, None, metadata)

    sections: list[Section] = []
    if loading.options.get("chapters"):
        text = _whole(blocks, source.name)
        sections, blocks = _sections(text, content, book.header_length), _blocks(text)
    for section in sections:
        body = respaced(_blocks(section.text))
        whole = ending((yield from pieces(body, source.name, loading.tokenizer)))
        metadata = {**whole.metadata, "heading": section.heading}
        yield replace(
            whole, id=f"{whole.id}#{section.label}", chapter=section.chapter, metadata=metadata
        )
    if not sections:
        yield ending((yield from pieces(respaced(blocks), source.name, loading.tokenizer)))
    if loading.options.get("chapters"):
        _tell_of_chapters(sections, source)
    if book.trimmed and source.opens:
        trimmed.add(source.name)
    if book.holds_more_books:
        warn(
            f"There are several Project Gutenberg books in {source.name}, and the licences "
            "between them count as text. Add each book as its own file."
        )


def _opened(
    source: Source, loading: Loading, observe: Callable[[bytes], None]
) -> tuple[Content, Iterator[str]]:
    """What the format says about the text, and the text. Plain text streams."""
    suffix, name = source.suffix, source.name
    if suffix in _OTHER_FORMATS or (source.in_folder and suffix in _PAGE_PARTS):
        remedy = _OTHER_FORMATS.get(suffix, "Name the file itself")
        raise NoTextError(f"Cannot read {name}: {suffix} files are not supported. {remedy}.")
    content: Content
    if suffix in _BINARY:
        with source.local() as path:
            content = import_module(f"lmsql.text.formats.{_BINARY[suffix]}").read(path, name)
            for _ in read_bytes(Source(str(path), "", stored=lambda: path.open("rb")), observe):
                pass
    else:
        blocks = decode_source(source, loading.encoding, observe)
        if suffix not in _MARKUP:
            return Content([]), blocks
        markup = _whole(blocks, name)
        content = import_module(f"lmsql.text.formats.{_MARKUP[suffix]}").read(markup, name)
    return content, _blocks(_BETWEEN_PARAGRAPHS.join(each.text for each in content.paragraphs))


def _whole(blocks: Iterable[str], name: str) -> str:
    held, size = [], 0
    for block in blocks:
        size += len(block)
        check_size(size, name)
        held.append(block)
    return "".join(held)


def _blocks(text: str) -> Iterator[str]:
    size = decoding.BLOCK_BYTES
    return (text[start : start + size] for start in range(0, len(text), size))


def _sections(text: str, content: Content, header_length: int) -> list["Section"]:
    from lmsql.text.documents.chapters import Heading, sections

    marked, start = [], -header_length
    for paragraph in content.paragraphs:
        end = start + len(paragraph.text)
        if paragraph.level and start >= 0 and end <= len(text):
            marked.append(Heading(start, end, paragraph.level))
        start = end + len(_BETWEEN_PARAGRAPHS)
    return sections(text, marked)


def _tell_of_chapters(sections: list["Section"], source: Source) -> None:
    count = sum(section.chapter is not None for section in sections)
    if not count:
        notice(f"Found no chapters in {source.name}, so it is one document.")
    elif not source.in_folder:
        notice(f"Found {counted(count, 'chapter')} in {source.name}.")
