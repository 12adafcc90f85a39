"""A corpus's sentences in small compressed pages, so that to quote one reads little else."""

import sys
from collections.abc import Sequence
from itertools import groupby

import numpy as np
import polars as pl

from lmsql.corpus.derived.segments import within
from lmsql.corpus.texts import Text
from lmsql.engine.relations import relation
from lmsql.storage.entries import DataFile, Segment, Span
from lmsql.storage.folders import Folder
from lmsql.storage.mapped import mapped_arrays, write_arrays

if sys.version_info >= (3, 14):
    from compression import zstd
else:
    from backports import zstd

PAGE_SENTENCES = 128
_ARRAYS = {"starts": "<u8", "pages": "u1"}
# No text in UTF-8 has this byte.
_BETWEEN = b"\xff"


def write_segment(text: Text, span: Span, folder: Folder) -> list[DataFile]:
    rows = relation("corpus/derived/wording", sentences=within(text.table("sentences"), span))
    written = text.session.duckdb.frame(rows).sort("sentence")["text"].cast(pl.Binary).to_list()
    compressor = zstd.ZstdCompressor(level=1)
    pages = [
        compressor.compress(_BETWEEN.join(written[k : k + PAGE_SENTENCES]), compressor.FLUSH_FRAME)
        for k in range(0, len(written), PAGE_SENTENCES)
    ]
    starts, content = np.cumsum([0, *map(len, pages)]), np.frombuffer(b"".join(pages), "u1")
    return write_arrays(folder, "pages", span[0], _ARRAYS, starts=starts, pages=content)


def wording(text: Text, segments: Sequence[Segment], sentences: pl.Series) -> pl.Series:
    """The text of each of some sentences, which are in order."""
    found = []
    for segment in segments:
        rows = sentences.filter(sentences.is_between(segment.first, segment.last)) - segment.first
        if rows.is_empty():
            continue
        arrays = mapped_arrays(text.session.store, text.corpus.name, segment.files, _ARRAYS)
        for page, own in groupby(rows.to_list(), lambda row: row // PAGE_SENTENCES):
            content = arrays["pages"].between(*arrays["starts"].between(page, page + 2).tolist())
            written = zstd.decompress(content.data).split(_BETWEEN)
            found += [written[row % PAGE_SENTENCES] for row in own]
    return pl.Series("text", found, pl.Binary).cast(pl.String)
