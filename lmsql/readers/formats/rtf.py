"""The body of a Rich Text Format file, after Microsoft's specification 1.9.1.

It is parsed here because striprtf keeps hidden and deleted text, and tells nothing of
superscripts or headings.
"""

import codecs
import re
from dataclasses import dataclass, field, replace

from lmsql.core.errors import LmsqlError, option
from lmsql.readers.formats.content import Content, LeftOut, Paragraph, check_depth, one_line
from lmsql.readers.formats.note_marks import Run, Style, without_marks

# A control word and its number; a byte; a control symbol; a brace; text. Line ends mean nothing.
_TOKEN = re.compile(
    r"\\([a-zA-Z]{1,32})(-?[0-9]{1,10})? ?|\\'([0-9a-fA-F]{2})|\\(.)|([{}])|([^\\{}\r\n\0]+)",
    re.DOTALL,
)
_CHARACTERS = {
    "line": "\n",
    "tab": "\t",
    "emdash": "—",
    "endash": "–",
    "bullet": "•",
    "~": "\xa0",
    "lquote": "‘",
    "rquote": "’",
    "ldblquote": "“",
    "rdblquote": "”",
    "_": "-",
    "emspace": " ",
    "enspace": " ",
    "qmspace": " ",
    "zwj": "\u200d",
    "zwnj": "\u200c",
}
_PARAGRAPH_ENDS = {"par", "cell", "nestcell", "row", "sect", "page", "\n", "\r"}
# Groups that are not the body. So is any that opens with \*.
_NOT_TEXT = re.compile(
    r"\*|fonttbl|colortbl|stylesheet|info|(?:header|footer)[lrf]?|footnote|annotation|pict|"
    "objdata|fldinst|listtext|pntext|nonesttables|shprslt|xe|tc|listtable|revtbl|NeXTGraphic"
)
# A heading's entry in the style sheet. Some programs give its paragraphs no outline level.
_HEADING = re.compile(r"\{\\s([0-9]{1,5})\b[^{};]*[ \n][Hh]eading ([1-9]);")
# The code page of each \fcharset. A font with none, or with 1, has the file's.
_CHARSETS = {
    0: 1252,
    77: 10000,
    78: 932,
    79: 949,
    80: 936,
    81: 950,
    84: 10004,
    85: 10006,
    86: 10081,
    88: 10029,
    89: 10007,
    128: 932,
    129: 949,
    130: 1361,
    134: 936,
    136: 950,
    161: 1253,
    162: 1254,
    163: 1258,
    177: 1255,
    178: 1256,
    186: 1257,
    204: 1251,
    222: 874,
    238: 1250,
    254: 437,
    255: 850,
}
_FILE_CHARSETS = {"mac": 10000, "pc": 437, "pca": 850}
# Python has the others as cp1252 and so on.
_CODECS = {
    10000: "mac-roman",
    10004: "mac-arabic",
    10006: "mac-greek",
    10007: "mac-cyrillic",
    10029: "mac-latin2",
    10081: "mac-turkish",
}


@dataclass(slots=True)
class _Group:
    """What holds until the closing brace."""

    place: str | None = "body"  # Or "title" or "author"; None where text is not read.
    font: int | None = None
    # Right-to-left and double-byte text have fonts of their own, which \af names.
    script: str | None = None
    script_fonts: dict[str | None, int | None] = field(default_factory=dict)
    stand_ins: int = 1  # The characters after a \u that are there for older programs.
    level: int = 0
    is_raised: bool = False
    is_hidden: bool = False
    is_deleted: bool = False


def read_rtf(markup: str, name: str, encoding: str | None) -> Content:
    """`markup` has a character for each byte, since the file names its own encodings."""
    if not markup.strip():
        return Content([])
    position = markup.find("{\\rtf", 0, 100)
    if position < 0:
        raise LmsqlError(
            f"Cannot read {name}: it does not begin with {{\\rtf, so it is not RTF. Name its "
            f"format with {option('input_format')}, such as text."
        )
    reader = _Reader(name, encoding, {int(n): int(level) for n, level in _HEADING.findall(markup)})
    while token := _TOKEN.search(markup, position):
        word, number, byte, symbol, brace, text = token.groups()
        position = token.end()
        if text or byte or symbol in ("\\", "{", "}"):
            reader.add_bytes(bytes.fromhex(byte) if byte else (text or symbol).encode("latin-1"))
        elif word == "bin":
            position += max(0, int(number or 0))
        else:
            reader.control(word or symbol or brace, int(number) if number else None)
            if len(reader.groups) == 1:
                title, author = (one_line(reader.text_of(each)) for each in ("title", "author"))
                return Content(reader.paragraphs, title, author, reader.left_out)
    raise LmsqlError(f"Cannot read {name}: it is cut short. Download or save it again.")


class _Reader:
    def __init__(self, name: str, encoding: str | None, levels: dict[int, int]) -> None:
        self.paragraphs: list[Paragraph] = []
        self.left_out: set[LeftOut] = set()
        self.groups = [_Group()]
        self._name, self._encoding, self._levels = name, encoding, levels
        self._runs: dict[str, list[Run]] = {"body": [], "title": [], "author": []}
        self._bytes = bytearray()
        self._code_page, self._to_skip = 1252, 0
        self._fonts: dict[int | None, int] = {}
        self._default_font: int | None = None
        self._is_drop_cap = False

    def add_bytes(self, data: bytes) -> None:
        if self.groups[-1].place:
            self._bytes += data[self._to_skip :]
        self._to_skip = max(0, self._to_skip - len(data))

    def control(self, word: str, number: int | None) -> None:
        self._decode()
        group, self._to_skip = self.groups[-1], 0
        if word == "{":
            check_depth(len(self.groups), self._name)
            self.groups.append(replace(group))
        elif word == "}":
            if len(self.groups) == 2:
                self._end_paragraph()
            self.groups.pop()
        elif word == "u" and number is not None:
            self._add(chr(number % 0x10000))
            self._to_skip = group.stand_ins
        elif word in _CHARACTERS:
            self._add(_CHARACTERS[word])
        elif word in _PARAGRAPH_ENDS and group.place == "body":
            self._end_paragraph()
        elif word in ("title", "author"):
            group.place, self._runs[word] = word, []
        elif word == "shptxt":  # A text box, which lies in a group that is not read.
            group.place = "body"
        elif _NOT_TEXT.fullmatch(word):
            group.place = None
            if word == "footnote":
                self.left_out.add(LeftOut.NOTES)
        else:
            self._set(word, number, group)

    def text_of(self, place: str) -> str:
        text, self._runs[place] = without_marks(self._runs[place], self.left_out), []
        # A character past U+FFFF comes as two halves.
        return text.encode("utf-16", "surrogatepass").decode("utf-16", "replace")

    def _set(self, word: str, number: int | None, group: _Group) -> None:
        match word:
            case "f" | "af":
                group.font = number if word == "f" else group.font
                if group.script:
                    group.script_fonts = {**group.script_fonts, group.script: number}
            case "rtlch" | "dbch" | "ltrch" | "loch" | "hich":
                group.script = word if word in ("rtlch", "dbch") else None
            case "deff":
                self._default_font = number
            case "fcharset" if number in _CHARSETS:
                self._fonts.setdefault(group.font, _CHARSETS[number])
            case "cpg" if number:
                self._fonts[group.font] = number
            case "ansicpg" | "mac" | "pc" | "pca":
                self._code_page = _FILE_CHARSETS.get(word, number or 1252)
            case "uc":
                group.stand_ins = max(0, number or 0)
            case "super" | "sub" | "nosupersub":
                group.is_raised = word == "super" and number != 0
            case "v":
                group.is_hidden = number != 0
            case "deleted":
                group.is_deleted = number != 0
            case "plain":
                group.is_raised = group.is_hidden = group.is_deleted = False
                group.font, group.script, group.script_fonts = None, None, {}
            case "pard":
                group.level = 0
            case "s":
                group.level = self._levels.get(number or 0, group.level)
            case "outlinelevel" if number in range(9):
                group.level = (number or 0) + 1
            case "dropcapt" if group.place:
                self._is_drop_cap = True

    def _decode(self) -> None:
        if not self._bytes:
            return
        group = self.groups[-1]
        font = group.script_fonts.get(group.script, group.font)
        page = self._fonts.get(self._default_font if font is None else font, self._code_page)
        if group.place != "body" and font is None:  # The title and the author are in no font.
            page = self._code_page
        encoding = self._encoding or _CODECS.get(page, f"cp{page}")
        try:
            self._add(codecs.decode(self._bytes, encoding))
        except (LookupError, UnicodeError):
            raise LmsqlError(
                f"Cannot read {self._name}: its text is not valid {encoding}. Name its encoding "
                f"with {option('encoding')}, such as windows-1251."
            ) from None
        self._bytes.clear()

    def _add(self, text: str) -> None:
        group = self.groups[-1]
        if group.place and group.is_hidden:
            self.left_out.add(LeftOut.HIDDEN)
        elif group.place and not group.is_deleted:
            self._runs[group.place].append((text, Style.RAISED if group.is_raised else Style.PLAIN))

    def _end_paragraph(self) -> None:
        """Word keeps a drop cap in a paragraph of its own, before the rest of its word."""
        if self._is_drop_cap:
            self._is_drop_cap = False
        elif text := self.text_of("body").strip():
            self.paragraphs.append(Paragraph(text, self.groups[-1].level))
