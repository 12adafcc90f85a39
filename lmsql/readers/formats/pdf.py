"""A PDF's text. It has only lines, so paragraphs are told from where the lines stand."""

import re
from collections import Counter
from collections.abc import Iterator
from contextlib import closing
from ctypes import c_double
from dataclasses import dataclass
from itertools import pairwise
from pathlib import Path
from statistics import quantiles
from typing import Any

from lmsql.core.extras import require_extra
from lmsql.core.notices import counted, warn
from lmsql.readers.documents.headings import numbered
from lmsql.readers.formats.content import Content, Paragraph, check_size, one_line
from lmsql.readers.sources.archives import reading
from lmsql.readers.sources.decoding import NoTextError

# PDFium joins a line that ends in a hyphen to the next, and leaves this between them.
_BREAK = "\ufffe"
_BROKEN_WORD = re.compile(rf"\b(\w*){_BREAK}(\w*)")
_LIGATURES = str.maketrans({"ﬀ": "ff", "ﬁ": "fi", "ﬂ": "fl", "ﬃ": "ffi", "ﬄ": "ffl", "\0": ""})
_PAGE_NUMBER = re.compile(r"\W*(?:page )?\d{1,4}(?: ?(?:of|/) ?\d+)?\W*", re.IGNORECASE)
_CLOSED = re.compile(r"[.!?:…。！？][\"'”’»)\]]*$")
# Lines further apart than this many times the usual distance are in different paragraphs.
_APART = 1.25


@dataclass(frozen=True, slots=True)
class _Line:
    """Positions are in points, from the bottom left of the page."""

    text: str
    left: float
    right: float
    first_baseline: float
    last_baseline: float
    height: float


def read_pdf(path: Path, name: str) -> Content:
    require_extra("pdf", f"Cannot read {name}: PDF")
    import pypdfium2

    pages, size = [], 0
    with reading(name, "PDF"), closing(pypdfium2.PdfDocument(path)) as document:
        about = document.get_metadata_dict()
        for page in document:
            with closing(page):
                pages.append(list(_lines(page.get_textpage(), pypdfium2.raw)))
            size += sum(len(line.text) for line in pages[-1])
            check_size(size, name)
    if not size:
        raise NoTextError(
            f"Cannot read {name}: it has no text, so it may be a scan. "
            "Run OCR on it first, with a program such as OCRmyPDF."
        )
    if (blank := pages.count([])) > len(pages) / 4:
        warn(f"{name} has no text on {counted(blank, 'page')} of {len(pages):,}. Scans need OCR.")
    spacing = _spacing(pages)
    texts = _mended(list(_paragraphs(_without_margins(pages, spacing), spacing)))
    paragraphs = [Paragraph(text.translate(_LIGATURES)) for text in texts]
    return Content(paragraphs, _stated(about.get("Title")), _stated(about.get("Author")))


def _stated(value: str | None) -> str | None:
    """Programs that write PDFs fill in placeholders."""
    is_placeholder = (value or "").strip("() ").lower() in ("untitled", "anonymous", "unknown")
    return None if is_placeholder else one_line(value)


def _lines(page: Any, pdfium: Any) -> Iterator[_Line]:
    def width(text: str) -> int:
        return len(text.encode("utf-16-le")) // 2

    def place(offset: int) -> tuple[float, float, float]:
        index = max(0, pdfium.FPDFText_GetCharIndexFromTextIndex(page, offset))
        x, y = c_double(), c_double()
        pdfium.FPDFText_GetCharOrigin(page, index, x, y)
        _, bottom, _, top = page.get_charbox(index, loose=True)
        return x.value, y.value, top - bottom

    offset = 0
    for line in page.get_text_range().split("\r\n"):
        if text := line.strip():
            end = offset + width(line.rstrip())
            (left, first, height), (right, last, _) = place(end - width(text)), place(end - 1)
            yield _Line(text, left, right, first, last, height)
        offset += width(line) + 2


def _spacing(pages: list[list[_Line]]) -> float:
    """The usual distance between the lines of a paragraph, in heights of a line."""
    drops = [
        (above.last_baseline - below.first_baseline) / below.height
        for page in pages
        for above, below in pairwise(page)
        if above.last_baseline > below.first_baseline + below.height / 2
        and below.height > 0
        and not _CLOSED.search(above.text)
    ]
    return min(quantiles(drops, method="inclusive")[0], 2.5) if len(drops) > 2 else 1.2


def _apart(above: _Line, below: _Line, spacing: float) -> bool:
    drop = above.last_baseline - below.first_baseline
    return drop > _APART * spacing * min(above.height, below.height)


def _without_margins(pages: list[list[_Line]], spacing: float) -> list[list[_Line]]:
    """Drop page numbers and running heads: lines set off above or below the rest of a page."""

    def outermost(page: list[_Line]) -> Iterator[_Line]:
        lines = sorted(page, key=lambda line: -line.first_baseline)
        if len(lines) > 1 and _apart(lines[0], lines[1], spacing):
            yield lines[0]
        if len(lines) > 1 and _apart(lines[-2], lines[-1], spacing):
            yield lines[-1]

    def shape(line: _Line) -> str:
        return re.sub(r"\d+", "0", line.text)

    shapes = Counter(shape(line) for page in pages for line in outermost(page))

    def is_margin(line: _Line) -> bool:
        if _PAGE_NUMBER.fullmatch(line.text):
            return True
        recurs = shapes[shape(line)] >= max(3, len(pages) / 3)
        return recurs and not numbered(line.text) and not _CLOSED.search(line.text)

    margins = ({*filter(is_margin, outermost(page))} for page in pages)
    return [
        [line for line in page if line not in dropped]
        for page, dropped in zip(pages, margins, strict=True)
    ]


def _paragraphs(pages: list[list[_Line]], spacing: float) -> Iterator[str]:
    lines: list[_Line] = []
    ended = False
    for page in filter(None, pages):
        left, right = min(line.left for line in page), max(line.right for line in page)
        for line in page:
            if lines:
                above = lines[-1]
                if line is page[0]:
                    indented = line.left > left + line.height / 2
                    opens = ended or bool(numbered(line.text))
                else:
                    indented = line.left > above.left + line.height / 2
                    opens = _apart(above, line, spacing)
                if opens or (indented and _CLOSED.search(above.text)):
                    yield "\n".join(each.text for each in lines)
                    lines = []
            lines.append(line)
        is_short = page[-1].right < left + 0.8 * (right - left)
        ended = is_short and bool(_CLOSED.search(page[-1].text))
    yield "\n".join(each.text for each in lines)


def _mended(texts: list[str]) -> list[str]:
    """A hyphen at a line's end stays if the document knows both halves, but not the whole."""
    known = {word for text in texts for word in re.findall(rf"[\w{_BREAK}]+", text.lower())}

    def mend(match: re.Match[str]) -> str:
        first, second = match[1].lower(), match[2].lower()
        is_compound = first + second not in known and first in known and second in known
        return match[1] + "-" * is_compound + match[2]

    return [_BROKEN_WORD.sub(mend, text).replace(_BREAK, "") for text in texts]
