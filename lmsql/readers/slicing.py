"""Cutting a large file into slices that can be read apart, and give what the whole would."""

import codecs
import math
import re
from collections.abc import Callable, Iterable
from dataclasses import replace
from functools import partial
from itertools import pairwise
from typing import BinaryIO

from lmsql.core.errors import LmsqlError
from lmsql.readers.documents.prose import seems_double_spaced
from lmsql.readers.formats.detection import is_plain_text
from lmsql.readers.formats.exported_tokens import is_exported
from lmsql.readers.options import Loading
from lmsql.readers.sources.decoding import decode, read_bytes, with_encoding
from lmsql.readers.sources.finding import Slice, Source
from lmsql.tokenize.sentences import last_boundary
from lmsql.tokenize.tokenizer import Tokenizer

# In these, the byte 10 is always a line's end, and reading can start after it.
_RESUMABLE = re.compile(r"utf-8|ascii|iso8859-|cp125|mac-|koi8-")
# How far before its aim a cut in prose is sought.
_WINDOW = 200_000


def sliced(source: Source, loading: Loading, size: int) -> list[Source]:
    """Slices of about `size` bytes, or the source alone if it cannot be cut."""
    if not source.is_plain_file:
        return [source]
    if source.suffix == ".parquet":
        return _slices(source, _row_groups(source, size), None)
    is_prose = (
        is_plain_text(source)
        and not loading.options.get("chapters")
        and not loading.options.get("double_spaced")
        and not is_exported(source, loading)
    )
    encoding = _resumable_encoding(source, loading)
    if encoding is None or not (is_prose or source.suffix in (".jsonl", ".ndjson")):
        return [source]
    cut: Callable[[BinaryIO, int], int] = _after_line
    if is_prose:
        cut = partial(_after_sentence, encoding=encoding, tokenizer=loading.tokenizer)
    total = source.place.stat().st_size
    count = math.ceil(total / size)
    with source.open() as file:
        cuts = {cut(file, total * number // count) for number in range(1, count)}
    return _slices(source, sorted({0, *cuts, total}), encoding)


def _slices(source: Source, cuts: list[int], encoding: str | None) -> list[Source]:
    if len(cuts) < 3:
        return [source]
    return [
        replace(source, slice=Slice(start, end, end == cuts[-1], encoding))
        for start, end in pairwise(cuts)
    ]


def _resumable_encoding(source: Source, loading: Loading) -> str | None:
    try:
        blocks = read_bytes(source, lambda _: None)
        blocks, encoding = with_encoding(blocks, source.name, loading.encoding)
        opening = next(decode(blocks, source.name, encoding))
    except LmsqlError:  # Whoever reads the whole file will say why.
        return None
    if seems_double_spaced(opening, loading):  # No later slice could tell.
        return None
    name = codecs.lookup(encoding).name.removesuffix("-sig")
    return name if _RESUMABLE.match(name) else None


def _after_line(file: BinaryIO, aim: int) -> int:
    file.seek(aim)
    while (line := file.readline(_WINDOW)) and not line.endswith(b"\n"):
        pass
    return file.tell()


def _after_sentence(file: BinaryIO, aim: int, encoding: str, tokenizer: Tokenizer) -> int:
    """Just after a sentence's last character, with more text to come; 0 if there is none near."""
    start = file.seek(max(0, aim - _WINDOW))
    # Bytes of a character that the window cuts in two come back as they were.
    block = file.read(aim - start).decode(encoding, "surrogateescape")
    spaces = tokenizer.spaces
    whole = re.sub("[\udc80-\udcff]", " ", block).rstrip(spaces)
    before = whole[: last_boundary(whole, tokenizer)].rstrip(spaces)
    return start + len(block[: len(before)].encode(encoding, "surrogateescape")) if before else 0


def _row_groups(source: Source, size: int) -> list[int]:
    import pyarrow.parquet

    try:
        with source.open() as file:
            metadata = pyarrow.parquet.read_metadata(file)
    except (pyarrow.ArrowException, OSError):
        return []
    sizes = [metadata.row_group(each).total_byte_size for each in range(metadata.num_row_groups)]
    return [*starts_of_runs(sizes, size), len(sizes)]


def starts_of_runs(sizes: Iterable[int], least: int) -> list[int]:
    """Where to cut a list so that each run but the last has sizes that sum to `least`."""
    starts, held = [], least
    for place, size in enumerate(sizes):
        if held >= least:
            starts.append(place)
            held = 0
        held += size
    return starts
