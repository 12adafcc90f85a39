"""One file of prose as a document, or as a document for each chapter."""

import hashlib
from collections.abc import Callable, Generator, Iterator
from dataclasses import replace
from typing import TYPE_CHECKING

from lmsql.core.notices import counted, guessed, warn
from lmsql.text.documents import double_spacing
from lmsql.text.documents.document_stream import Ending, Piece, pieces
from lmsql.text.documents.gutenberg import Trimmer
from lmsql.text.documents.misnamed import warning_of_markup
from lmsql.text.formats import exported_tokens
from lmsql.text.formats.annotated import annotated_pieces
from lmsql.text.formats.content import BETWEEN_PARAGRAPHS, Chapter, Content
from lmsql.text.formats.readers import READ_WHOLE, TOKEN_A_LINE, read_whole, whole
from lmsql.text.options import Loading
from lmsql.text.sources import decoding
from lmsql.text.sources.decoding import NoTextError, decode_source
from lmsql.text.sources.finding import Source, Tally, printable
from lmsql.text.sources.remarks import Remark
from lmsql.text.tokenize.spaces import BLANK

if TYPE_CHECKING:
    from lmsql.text.documents.chapters import Section

# Read as plain text, some of these would pass, with their markup counted as words.
_OTHER_FORMATS = {
    **dict.fromkeys([".doc", ".pages"], "Save it as .docx"),
    **dict.fromkeys([".mobi", ".azw3"], "Convert it to .epub"),
    **dict.fromkeys([".tar", ".tgz", ".7z", ".rar"], "Unpack it first"),
    **dict.fromkeys([".xls", ".xlsb", ".ods", ".numbers"], "Save it as .xlsx"),
}
# What a browser saves beside a page.
_PAGE_PARTS = (".css", ".js", ".svg")
PROSE_SUFFIXES = frozenset([".txt", *READ_WHOLE])
_LEFT_OUT = Remark("Left out of {files}")


def is_plain_text(source: Source) -> bool:
    return source.suffix not in (*READ_WHOLE, *TOKEN_A_LINE, *_OTHER_FORMATS, *_PAGE_PARTS)


def read_prose(source: Source, loading: Loading, trimmed: Tally) -> Iterator[Piece | Ending]:
    digest, suffix, name = hashlib.sha256(), source.suffix, source.name
    if suffix in _OTHER_FORMATS or (source.in_folder and suffix in _PAGE_PARTS):
        remedy = _OTHER_FORMATS.get(suffix, "Name the file itself")
        raise NoTextError(f"Cannot read {name}: {suffix} files are not supported. {remedy}.")
    if suffix not in READ_WHOLE:
        blocks = decode_source(source, loading.encoding, digest.update)
        export, blocks = exported_tokens.recognised(blocks, source, loading)
        if export:
            yield from exported_tokens.read(blocks, source, export, loading.tokenizer)
            return
        if source.opens and not source.read_as:
            blocks = warning_of_markup(blocks, source)
        yield from _document(Content([]), blocks, digest.hexdigest, source, loading, trimmed)
        return
    contents = list(read_whole(source, loading, digest.update))
    if left_out := {each for content in contents for each in content.left_out}:
        source.remarks.add(_LEFT_OUT, name, " and ".join(sorted(left_out)))
    # If all are empty, the first is read for the error that says so.
    contents = [each for each in contents if each.text.strip(BLANK)] or contents[:1]
    for number, content in enumerate(contents, 1):
        own = source
        if content.id is not None:  # One of a corpus, so not worth a notice of its own.
            own = replace(source, id=content.id or f"{source.id}-{number}", in_folder=True)
        blocks = _blocks(content.text)
        yield from _document(content, blocks, digest.hexdigest, own, loading, trimmed)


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
    # A cut in the middle would move the places of a format's headings.
    is_placed = loading.options.get("chapters") and (content.paragraphs or content.chapters)
    book = Trimmer(between_books=tokenizer.mends_files and not is_placed)
    if not (tokenizer.is_verbatim or content.annotation):
        blocks = book.body(blocks, opens=source.opens, closes=source.closes)
    joins_lines = False
    if not content.annotation:
        blocks, joins_lines = double_spacing.checked(blocks, source, loading)
    respaced = double_spacing.single_spaced if joins_lines else iter

    def read(blocks: Iterator[str], start: int) -> Generator[Piece, None, Ending]:
        if content.annotation:
            text = "".join(blocks)
            tail = yield from annotated_pieces(text, start, content.annotation, tokenizer)
        else:
            tail = yield from pieces(respaced(blocks), source.name, tokenizer)
        names = printable(source.id), printable(source.path)
        author = book.author or content.author
        metadata = {**({"author": author} if author else {}), **content.metadata}
        title = book.title or content.title
        return Ending(*names, None if source.slice else checksum(), tail, title, None, metadata)

    sections: list[Section] = []
    if loading.options.get("chapters"):
        text = whole(blocks, source.name)
        sections, blocks = _sections(text, content, book.header_length), _blocks(text)
    start = 0
    for section in sections:
        ending = yield from read(_blocks(section.text), start)
        metadata = {**ending.metadata, "heading": section.heading}
        yield replace(
            ending, id=f"{ending.id}#{section.label}", chapter=section.chapter, metadata=metadata
        )
        start += len(section.text)
    if not sections:
        yield (yield from read(blocks, 0))
    if loading.options.get("chapters"):
        _tell_of_chapters(sections, source)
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


def _sections(text: str, content: Content, header_length: int) -> list["Section"]:
    from lmsql.text.documents.chapters import Heading, sections

    stated = [
        replace(each, start=max(0, each.start - header_length), end=each.end - header_length)
        for each in content.chapters
    ]
    if stated := [each for each in stated if each.start < min(each.end, len(text))]:
        return _stated_sections(text, stated)
    marked, start = [], -header_length
    for paragraph in content.paragraphs:
        end = start + len(paragraph.text)
        if paragraph.level and start >= 0 and end <= len(text):
            marked.append(Heading(start, end, paragraph.level))
        start = end + len(BETWEEN_PARAGRAPHS)
    return sections(text, marked)


def _stated_sections(text: str, chapters: list[Chapter]) -> list["Section"]:
    """What lies between two chapters stays with the earlier."""
    from lmsql.text.documents.chapters import Section

    has_front = text[: chapters[0].start].strip(BLANK)
    back = text[chapters[-1].end :].lstrip(BLANK)
    cuts = [each.start for each in chapters] + [len(text) - len(back)]
    cuts[0] = cuts[0] if has_front else 0
    found = [
        Section(str(number), number, chapter.heading, text[cuts[number - 1] : cuts[number]])
        for number, chapter in enumerate(chapters, 1)
    ]
    front = [Section("front", None, None, text[: cuts[0]])] if has_front else []
    return [*front, *found, *([Section("back", None, None, back)] if back else [])]


def _tell_of_chapters(sections: list["Section"], source: Source) -> None:
    count = sum(section.chapter is not None for section in sections)
    if not count:
        guessed(f"Found no chapters in {source.name}, so it is one document.")
    elif not source.in_folder:
        guessed(f"Found {counted(count, 'chapter')} in {source.name}.")
