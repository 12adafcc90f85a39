"""Articles downloaded from LexisNexis, as text, DOCX or RTF.

The old service opens each with "1 of 20 DOCUMENTS", and then has the publication, the date and
the headline. Nexis Uni has the headline first, "Body" before the text, and "End of Document" after
it. Both put fields such as "Byline:" above and below the text.
"""

import re
import zipfile
from collections.abc import Iterator
from contextlib import ExitStack, suppress
from datetime import date
from pathlib import PurePath
from typing import IO

from lmsql.core.errors import LmsqlError
from lmsql.readers.formats.content import check_size, one_line, whole
from lmsql.readers.formats.record import Record, RecordFile
from lmsql.readers.sources.archives import reading
from lmsql.readers.sources.finding import Source
from lmsql.readers.sources.remarks import Remark

_COUNTER = re.compile(r"\d+ (?:of|de|van) \d+ DOCUMENT(?:S|OS|EN)?|Do[ck]ument \d+ (?:von|de) \d+")
_END, _BODY = "End of Document", "Body"
# In Nexis Uni, these head the captions and the index terms under the text.
_AFTER_BODY = ("Graphic", "Classification")
# The labels of fields, by their names as metadata. Any other line with a colon is text.
_ABOVE = {
    "title": "headline",
    "author": "byline|autor|auteur",
    "section": "section|rubrik|rubrique|sección",
    "length": "length|länge|longueur|longitud",
    "dateline": "dateline|origine-depeche",
    "highlight": "highlight|encart",
    **{name: name for name in ("edition", "source", "distribution", "series", "name")},
}
_INDEX_TERMS = """
    document-type journal-code pub-subject subject organization industry person geographic company
    ticker country state city url correction correction-date notes type
"""
_BELOW = {
    "load_date": "load-date|update|date-chargement|fecha-carga",
    "language": "language|sprache|langue|idioma",
    "publication_type": "publication-type|publikationstyp|type-publication",
    "graphic": "graphic|grafik|graphique",
    **{name.replace("-", "_"): name for name in _INDEX_TERMS.split()},
}
_LABELS = "|".join(f"(?P<{name}>{labels})" for name, labels in {**_ABOVE, **_BELOW}.items())
_FIELD = re.compile(rf"(?:{_LABELS})\s?:", re.IGNORECASE)
_COPYRIGHT = re.compile(r"Copyright\s+(?:©\s*)?\d{4}|©|All Rights Reserved", re.IGNORECASE)

# How the months start in English, German, Dutch, French, Spanish, Italian and Portuguese.
_MONTHS = "j[aä]n|ene|gen f[eé][bv] m[aä]r|maa|mrt a[pvb]r ma[yig]|mei jun|juin|giu jul|juil|lug"
_MONTHS += " aug|ao[uû]|ago se[pt] o[ckut]t nov d[eéi][cz]"
_MONTH = "|".join(f"(?P<m{n}>{each})" for n, each in enumerate(_MONTHS.split(), 1))
_DATES = [
    re.compile(rf"(?:[^\W\d][\w-]*,? )??{order},? (?:de )?(?P<year>\d{{4}})\b", re.IGNORECASE)
    for order in (
        rf"(?:{_MONTH})[^\W\d]*\.? (?P<day>\d\d?)",
        rf"(?P<day>\d\d?)(?:\.|er|st|nd|rd|th)? (?:de )?(?:{_MONTH})[^\W\d]*\.?",
        rf"(?P<day>)(?:{_MONTH})[^\W\d]*",
    )
]
_IN_FIGURES = re.compile(r"(\d{4})-(\d\d)-(\d\d)\b|(\d\d?)\.(\d\d?)\.(\d{4})\b")
_UNDATED = Remark("Found no date that can be read in {records} of {files}", warns=True)
# How much of a DOCX or RTF file is searched for these, before it is read to be sure.
_MARKUP_BYTES = 4 << 20
_HINT = re.compile(rb"End of Document|Load-Date|LOAD-DATE|Job Number|DOCUMENTS|Dokument \d+ von")


def read_nexis(file: RecordFile) -> Iterator[Record]:
    undated, has_ends = 0, False
    for place, lines in _articles(file):
        texts = [" ".join(line.split()) for line in lines]
        is_old = _COUNTER.fullmatch(texts[0]) is not None
        fields, text, has_end = (_old_article if is_old else _new_article)(texts)
        # Where none has its closing lines, only the stated length shows that text is missing.
        length = fields.get("length")
        is_short = isinstance(length, int) and len(text.split()) < length / 2
        if not has_end and (has_ends or is_short or not text or not is_old):
            unit = "line" if _kind(file.source) not in (".docx", ".rtf") else "paragraph"
            yield Record(place, "\n".join(lines), {}, "opens an article that is cut short", unit)
            continue
        has_ends |= has_end
        undated += fields["date"] is None
        yield Record(place, text, fields)
    if undated:
        file.source.remarks.add(_UNDATED, file.source.name, rows=undated)


def likely_text(source: Source) -> str:
    """That of a DOCX or RTF file, if its markup has any word that a download would have."""
    with suppress(LmsqlError), reading(source.name):  # The file's own reader will say why.
        with source.local() as path, ExitStack() as stack:
            markup: IO[bytes] = stack.enter_context(path.open("rb"))
            if _kind(source) == ".docx":
                markup = stack.enter_context(zipfile.ZipFile(markup).open("word/document.xml"))
            has_hint = _HINT.search(markup.read(_MARKUP_BYTES))
        if has_hint:
            return "\n".join(line for _, line in _lines(RecordFile(source, None, lambda _: None)))
    return ""


def _kind(source: Source) -> str:
    return PurePath(source.file_name).suffix.lower()


def _lines(file: RecordFile) -> Iterator[tuple[int, str]]:
    """In a word processor's file, they are numbered by paragraph, and a blank one follows each."""
    name = file.source.name
    if (kind := _kind(file.source)) == ".docx":
        from lmsql.readers.formats.word_processors import read_docx

        for _ in file.blocks():
            pass
        with file.source.local() as path:
            paragraphs = read_docx(path, name).paragraphs
    elif kind == ".rtf":
        from lmsql.readers.formats.rtf import read_rtf

        markup = whole((each.decode("latin-1") for each in file.blocks()), name)
        paragraphs = read_rtf(markup, name, file.encoding).paragraphs
    else:
        return file.lines()
    return (
        (number, line)
        for number, each in enumerate(paragraphs, 1)
        for line in [*each.text.split("\n"), ""]
    )


def _articles(file: RecordFile) -> Iterator[tuple[int, list[str]]]:
    """Each with the place of its first line. The old service's cover page is left out."""
    held: list[str] = []
    first = size = count = 0
    for number, line in _lines(file):
        text = " ".join(line.split())
        if _COUNTER.fullmatch(text):
            if held and count:
                yield first, held
            held, count = [], count + 1
        if not held:
            first, size = number, 0
        if held or text:
            held.append(line)
            check_size(size := size + len(line), f"an article of {file.source.name}")
        if text == _END:
            yield first, held
            held, count = [], count + 1
    if held and not count and _BODY not in map(str.strip, held):
        raise LmsqlError(
            f"Cannot read {file.source.name} as a Nexis download: no line opens an article, as "
            f"'1 of 20 DOCUMENTS' does, or closes one, as '{_END}' does."
        )
    if held:
        yield first, held


_Article = tuple[dict[str, object], str, bool]  # Its fields, its text, and whether it has its end.


def _old_article(lines: list[str]) -> _Article:
    paragraphs = _paragraphs([line for line in lines[1:] if line != _END])
    dated = next((at for at, each in enumerate(paragraphs[:3]) if _date_among(each)), 1)
    labelled = (at for at, each in enumerate(paragraphs[: dated + 5]) if _label(each) in _ABOVE)
    start = end = next(labelled, dated + 2)
    while end < len(paragraphs) and _label(paragraphs[end]) in _ABOVE:
        end += 1
    above, rest = paragraphs[start:end], paragraphs[end:]
    text, below = _without_closing(rest)
    heading = paragraphs[:start]
    fields = {
        "title": one_line(heading[-1]) if len(heading) > dated + 1 else None,
        "publication": heading[0].partition("\n")[0] if heading else None,
        "date": _date_among("\n".join(heading[: dated + 1])),
    }
    return {**fields, **_fields(above + below)}, text.removeprefix("BODY:").lstrip(), bool(below)


def _new_article(lines: list[str]) -> _Article:
    """The first may follow a cover page, so its heading is found from below."""
    has_end = lines[-1] == _END
    lines = lines[:-1] if has_end else lines
    body = lines.index(_BODY) if _BODY in lines else len(lines)
    above, rest = list(filter(None, lines[:body])), lines[body + 1 :]
    dated = [at for at, line in enumerate(above) if _date(line)]
    ends = (at for at, line in enumerate(above) if _COPYRIGHT.match(line) or _label(line))
    at = dated[-1] if dated else next(ends, len(above)) - 1
    title, publication = [None, None, *above[: max(at, 0)]][-2:]
    end = max((n for n, line in enumerate(rest) if line == _AFTER_BODY[1]), default=len(rest))
    end = max((n for n, line in enumerate(rest[:end]) if line == _AFTER_BODY[0]), default=end)
    text, below = _without_closing(_paragraphs(rest[:end]))
    fields = {
        "title": title,
        "publication": publication,
        "date": _date(above[at]) if dated else None,
    }
    labelled = above[at + 1 :] + below + _paragraphs(rest[end:])
    return {**fields, **_fields(labelled)}, text, has_end


def _paragraphs(lines: list[str]) -> list[str]:
    """A field opens one, if it follows another or is in capitals."""
    paragraphs: list[list[str]] = [[]]
    for line in lines:
        last, label = paragraphs[-1], _FIELD.match(line)
        opens = label and last and (label[0].isupper() or label["load_date"] or _label(last[0]))
        if not line or opens:
            paragraphs.append([])
        if line:
            paragraphs[-1].append(line)
    return ["\n".join(each) for each in paragraphs if each]


def _without_closing(paragraphs: list[str]) -> tuple[str, list[str]]:
    """The text, and the fields and copyright under it."""
    loaded = [at for at, each in enumerate(paragraphs) if _label(each) == "load_date"]
    end = loaded[-1] if loaded else len(paragraphs)
    while end and _is_closing(paragraphs[end - 1], before_fields=bool(loaded)):
        end -= 1
    return "\n\n".join(paragraphs[:end]), paragraphs[end:]


def _is_closing(paragraph: str, before_fields: bool) -> bool:
    if _label(paragraph) in _BELOW:
        return paragraph.partition(":")[0].isupper()
    return not before_fields and _COPYRIGHT.match(paragraph) is not None


def _label(paragraph: str) -> str | None:
    return found.lastgroup if (found := _FIELD.match(paragraph)) else None


def _fields(paragraphs: list[str]) -> dict[str, object]:
    written = {
        name: one_line(each.partition(":")[2]) for each in paragraphs if (name := _label(each))
    }
    fields: dict[str, object] = dict(written)
    if "length" in written:
        digits = re.sub("[^0-9]", "", written["length"] or "")
        fields["length"] = int(digits) if 0 < len(digits) < 10 else None
    if "load_date" in written:
        fields["load_date"] = _date(written["load_date"] or "")
    return fields


def _date_among(lines: str) -> date | None:
    return next(filter(None, map(_date, lines.split("\n"))), None)


def _date(line: str) -> date | None:
    """The one that the line opens with, perhaps after a weekday. A month stands for its first."""
    with suppress(ValueError):
        if found := _IN_FIGURES.match(line):
            return date(*map(int, found.group(1, 2, 3) if found[1] else found.group(6, 5, 4)))
        for found in filter(None, (pattern.match(line) for pattern in _DATES)):
            month = next(n for n in range(1, 13) if found[f"m{n}"])
            return date(int(found["year"]), month, int(found["day"] or 1))
    return None
