"""Which module reads each suffix, and what it is given to read."""

import codecs
import hashlib
import re
from collections.abc import Callable, Iterable, Iterator
from contextlib import ExitStack, suppress
from importlib import import_module
from itertools import chain

from lmsql.readers.documents.stream import Annotated, Ending
from lmsql.readers.formats import annotated
from lmsql.readers.formats.content import Content, check_size
from lmsql.readers.options import Loading
from lmsql.readers.sources.decoding import decode, read_bytes, split_lines
from lmsql.readers.sources.finding import STANDARD_INPUT, Source

# These are given decoded text, and these a file on disk. Either is read whole.
_MARKUP = {
    **dict.fromkeys([".html", ".htm", ".xhtml"], "html"),
    **dict.fromkeys([".md", ".markdown"], "markdown"),
    **dict.fromkeys([".srt", ".vtt"], "subtitles"),
}
_BINARY = {".epub": "epub", ".docx": "word", ".odt": "odt", ".pdf": "pdf"}
_XML = (".xml", ".tei")
# These have a token on each line, and stream.
TOKEN_A_LINE = {".conllu": "conllu", ".vrt": "vertical", ".vert": "vertical"}

_DECLARED = re.compile(rb"""\s*<\?xml\s[^>]{0,100}?encoding\s*=\s*["']([\w.:-]{1,40})["']""")


def read_whole(
    source: Source, loading: Loading, observe: Callable[[bytes], None]
) -> Iterable[Content]:
    """The file's documents. `observe` has seen all of its bytes by the time they are returned."""
    suffix, name = source.suffix, source.name
    if suffix in _BINARY:
        with source.local() as path:
            content = import_module(f"{__package__}.{_BINARY[suffix]}").read(path, name)
            for _ in read_bytes(Source(str(path), "", stored=lambda: path.open("rb")), observe):
                pass
        return [content]
    blocks = read_bytes(source, observe)
    if suffix == ".rtf":
        from lmsql.readers.formats import rtf

        markup = whole((block.decode("latin-1") for block in blocks), name)
        return [rtf.read(markup, name, loading.encoding)]
    if suffix in _XML:
        from lmsql.readers.formats.xml import tei

        first = next(blocks, b"")
        encoding = loading.encoding or _declared_encoding(first)
        texts = decode(filter(None, chain([first], blocks)), name, encoding, source.remarks)
        return tei.read(whole(texts, name), name)
    markup = whole(decode(blocks, name, loading.encoding, source.remarks), name)
    return [import_module(f"{__package__}.{_MARKUP[suffix]}").read(markup, name)]


def read_token_lines(source: Source, loading: Loading) -> Iterator[Annotated | Ending]:
    with ExitStack() as stack:
        # A document ends before its file does and already needs the checksum, so the file is
        # read twice. A pipe cannot be.
        if source.path == STANDARD_INPUT or (source.is_plain_file and not source.place.is_file()):
            copy = stack.enter_context(source.local())
            twice = Source(str(copy), "", stored=lambda: copy.open("rb"))
        else:
            twice = source
        digest = hashlib.sha256()
        for _ in read_bytes(twice, digest.update):
            pass
        blocks = decode(read_bytes(twice), source.name, loading.encoding, source.remarks)
        reader = import_module(f"{__package__}.{TOKEN_A_LINE[source.suffix]}")
        stream = reader.read(split_lines(blocks, source.name), source)
        yield from annotated.documents(stream, source, digest.hexdigest())


def whole(blocks: Iterable[str], name: str) -> str:
    held, size = [], 0
    for block in blocks:
        size += len(block)
        check_size(size, name)
        held.append(block)
    return "".join(held)


def _declared_encoding(opening: bytes) -> str | None:
    """What an XML declaration names. One that is legible as ASCII is wrong to say UTF-16."""
    if declared := _DECLARED.match(opening):
        with suppress(LookupError, ValueError):
            if declared[0].decode(name := declared[1].decode()) == declared[0].decode("latin-1"):
                return codecs.lookup(name).name
    return None
