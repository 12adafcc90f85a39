"""Recognising a numbered heading in one line: `Chapter 12. The Pardon`, `XII`, `第十二回`."""

import re
from dataclasses import dataclass
from enum import Enum, auto


class Kind(Enum):
    CHAPTER = auto()
    LETTER = auto()
    CANTO = auto()
    NUMERAL = auto()
    PART = auto()
    POEM = auto()


@dataclass(frozen=True, slots=True)
class Numbered:
    kind: Kind
    # None where it is written in words, other than "one" or "first".
    number: int | None


_LONGEST = 200
_LONGEST_TITLE = 100

_WORDS = {
    Kind.CHAPTER: r"chapter|chap\.|chapitre|kapitel|capitel|cap[ií]tulo|capitolo|capítol|hoofdstuk|"
    "kapittel|rozdział|kapitola|fejezet|luku|bölüm|глава|розділ|κεφάλαιο|caput|chương",
    Kind.LETTER: "letter|lettre|brief|carta|lettera|письмо",
    Kind.CANTO: "canto|stave|act|acte|akt|aufzug|chant|gesang|песнь",
    Kind.PART: r"book|part|volume|vol\.|livre|partie|tome|buch|teil|libro|parte|часть|книга|том",
    Kind.POEM: "psalms?|sonnet|hymn|ode",
}
_ROMAN = r"(?=[IVXLC])C{0,3}(?:XC|XL|L?X{0,3})(?:IX|IV|V?I{0,3})(?<=[IVXLC])"
_FIRST = r"one|first|premi[eè]re?|un|erste[rs]?|eins|primer[oa]?|prim[oa]|uno|перв(?:ая|ое|ый)"
_IN_WORDS = (
    rf"{_FIRST}|(?:twen|thir|for|fif|six|seven|eigh|nine)t(?:y(?:[- ](?:one|two|three|four|five|"
    r"six|seven|eight|nine|first|second|third|[a-z]+th))?|ieth)|two|three|five|nine|twelve|second|"
    r"third|fifth|eighth|ninth|twelfth|(?:four|six|seven|eight|ten|eleven)(?:th)?|[a-z]+teen(?:th)?|"
    r"last|[\w-]+ième|deux|trois|(?:zwei|drit|vier|fünf|sechs|sieb|ach|neun|zehn|elf|zwölf|zwanzig|"
    r"dreißig|drei|letz|einund)\w*te[rs]?|segundo|tercero|cuarto|quinto|secondo|terzo|quarto|"
    r"(?:[а-я]+дцать )?(?:[а-яё]+[тдрмв]ая|третья)"
)
_NUMBER = rf"(?P<number>\d{{1,4}}|{_ROMAN}|{_IN_WORDS})"
_WORD = "|".join(f"(?P<{kind.name}>{words})" for kind, words in _WORDS.items())
_WORDED = [
    re.compile(rf"(?:{_WORD})\s*(?:the\s+)?(?<![^\W\d]){_NUMBER}(?![\w'’]|\.\d)", re.IGNORECASE),
    re.compile(rf"(?:the\s+)?{_NUMBER}\.?\s+(?:{_WORD})(?=\s*(?:$|[.:—–]))", re.IGNORECASE),
]
# For RE2: the start of a line that opens a volume, whose group 1 is "Book II" or "第二卷".
VOLUME_PATTERN = (
    rf"^[_*#= ]*((?i:{_WORDS[Kind.PART]}) +(?:\d+|[IVXLC]+|(?i:(?:the )?(?:{_IN_WORDS})))|"
    r"第.{1,8}[卷巻部篇])[_* ]*(?:$|[\r\n.:—–-])"
)
_HAN_DIGITS = {
    **dict.fromkeys("〇○零", 0),
    **{digit: value for value, digit in enumerate("一二三四五六七八九", 1)},
}
_HAN = re.compile(
    rf"[第제]\s*(?P<number>[\d{''.join(_HAN_DIGITS)}十百千两兩廿]{{1,8}})\s*"
    r"(?:(?P<CHAPTER>[回章話话장])|(?P<PART>[卷巻部篇]))(?:$|[\s:：、.]|(?=[^，。]{1,30}$))"
)
_BARE = re.compile(rf"(?P<number>\d{{1,3}}|{_ROMAN})(?:\.?$|(?:[.:]\s+|\s*[—–]\s*|\s\s+)(?=\S))")
_UNITS = "one two three four five six seven eight nine"
_TEENS = "ten eleven twelve thirteen fourteen fifteen sixteen seventeen eighteen nineteen"
_TENS = "twenty thirty forty fifty sixty seventy eighty ninety"
_IN_ENGLISH = [
    *f"{_UNITS} {_TEENS}".split(),
    *(f"{ten} {unit}".strip() for ten in _TENS.split() for unit in ["", *_UNITS.split()]),
]
_TITLED = re.compile(
    r"(?:(?P<digits>\d{1,3})(?:\s*[.:)—–-]\s*|\s+)(?=\D)|"
    rf"(?P<words>{'|'.join(_IN_ENGLISH).replace(' ', '[- ]')})(?:\.?$|\s*[.:—–]\s*|\s+-\s+))",
    re.IGNORECASE,
)
_ORNAMENTS = " \t\u3000\xa0_*#=~-—–[]【】"


def numbered(line: str, marked: bool = False) -> Numbered | None:
    """`marked` says that the format calls the line a heading, so it cannot be a sentence."""
    if len(line) > _LONGEST and not marked:
        return None
    line = line.strip(_ORNAMENTS)
    if match := _HAN.match(line) or _WORDED[0].match(line) or _WORDED[1].match(line):
        # "Chapter 3 shows that…" and "Chapter 3, on rent, …" are prose.
        rest = line[match.end() :].lstrip()
        runs_on = rest[:1].islower() or (rest[:1] in (",", ";", ")") and not line.isupper())
        if rest and not marked and (runs_on or line[0].islower()):
            return None
        kind = next(kind for kind in Kind if match.groupdict().get(kind.name))
        return Numbered(kind, number_value(match["number"]))
    if match := _BARE.match(line):
        # "1. Buy milk" is an item of a list.
        title = line[match.end() :]
        is_roman = not match["number"].isdecimal()
        if marked or not title or title.isupper() or (is_roman and len(title) < 60):
            return Numbered(Kind.NUMERAL, number_value(match["number"]))
    return None


def title_number(line: str) -> int | None:
    """The number of `1. The Red Door`, `1) Home` or `One`. A list's items look the same."""
    if len(line) > _LONGEST_TITLE or not (match := _TITLED.match(line := line.strip(_ORNAMENTS))):
        return None
    title = line[match.end() :]
    is_sentence = title.endswith((",", ";", ":")) or (title.endswith(".") and len(title) > 40)
    if is_sentence or line[0].islower() or title[:1].islower():
        return None
    if match["digits"]:
        return int(match["digits"])
    words = match["words"].lower().replace("-", " ")
    return _IN_ENGLISH.index(words) + 1 if words in _IN_ENGLISH else None


def number_value(number: str) -> int | None:
    if number.isdecimal():
        return int(number)
    if re.fullmatch(_ROMAN, number, re.IGNORECASE):
        worth = {"I": 1, "V": 5, "X": 10, "L": 50, "C": 100}
        values = [worth.get(letter, 1) for letter in number.upper()]
        return sum(-a if a < b else a for a, b in zip(values, [*values[1:], 0], strict=True))
    if all(digit in _HAN_DIGITS for digit in number):
        return int("".join(str(_HAN_DIGITS[digit]) for digit in number))
    return 1 if re.fullmatch(_FIRST, number, re.IGNORECASE) else None
