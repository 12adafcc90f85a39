"""The `words` tokenizer's patterns, in the syntax that Rust's regex and RE2 share.

Neither can look around a match, and the first alternative that fits wins.
"""

from lmsql.text.language.abbreviations import ELIDED, shortened, titles
from lmsql.text.tokenize.spaces import BLANK, HINTS, JOINERS

_LETTER = r"[\p{L}\p{N}\p{M}]"
_NUMBER = r"(?:[A-Za-z]*[0-9]+(?:[.,:][0-9]+)+|\.[0-9]+)(?:%|[A-Za-z]*)|[0-9]+%"

_PATH = (
    rf'(?:[^{BLANK}<>"“”‘’«»()\[\]—…，。、]|\([\x21-\x27\x2a-\x7e]*\))*'
    rf"(?:{_LETTER}|[/=]|\([\x21-\x27\x2a-\x7e]*\))"
)
# The bounds keep a long run such as a-a-a-… from being scanned again for each of its tokens.
_NAME = r"[A-Za-z0-9]+(?:[._+-][A-Za-z0-9]+){0,4}"
_HOST = r"[A-Za-z0-9]+(?:\.[a-z0-9]+){0,3}\.(?:com|org|net|edu|gov)(?:\.[a-z]{2})?"
_ADDRESS = "|".join(
    [
        rf"(?:[A-Za-z]+://|www\.){_PATH}",
        rf"{_NAME}@[A-Za-z0-9-]+(?:\.[A-Za-z0-9]+(?:-[A-Za-z0-9]+)*)+",
        rf"{_HOST}(?:/{_PATH}|{_LETTER}*)",
    ]
)

_EYES, _MOUTH = r"[:;]['-]?", r"[()DPpO/|]"
EMOTICON = rf"{_EYES}{_MOUTH}|\^_\^|-_-|<3"
# A whole token that is no word.
PUNCTUATION = rf"^(?:[^\p{{L}}\p{{N}}]*|{EMOTICON})$"

_FLAG = r"[\x{1F1E6}-\x{1F1FF}]{2}"
# A mark keeps its accents, and an emoji its skin tone, its tags and those joined to it.
_MARK = (
    rf"[^{BLANK}]"
    r"(?:[\p{M}\x{1F3FB}-\x{1F3FF}\x{E0020}-\x{E007F}]|\x{200D}[\p{So}\x{2194}])*"
)


def token(language: str) -> str:
    abbreviation = [
        r"(?:Ph|Ed|LL)\.[DB]\.|[BM]\.Sc\.",
        r"(?:[\p{Lu}\p{Ll}]\.){2,}",
        rf"(?:{titles(language)}|{shortened(language)})\.",
        r"[^\P{Lu}I]\.",  # An initial. "I." is nearly always the pronoun.
    ]
    elision = [f"(?i:{ELIDED[language]})['’ʼ]"] if language in ELIDED else []
    inside = f"'’{JOINERS}" + ("·" if language == "ca" else "")  # col·lecció
    word = rf"{_LETTER}+(?:[{inside}]{_LETTER}+)*"
    marks = [EMOTICON, r"\.{2,}|-{2,}", _FLAG, _MARK]
    return "|".join([_ADDRESS, *abbreviation, _NUMBER, *elision, word, *marks])


# What `token` would keep whole, but its neighbours show to be ordinary punctuation. Replacing it
# with PARTED puts a space between each pair of groups, and leaves an address as it is.
LOOKALIKE = "|".join(
    [
        rf"({_ADDRESS})",
        rf"([^{BLANK}]{_EYES})({_MOUTH})",  # (see this:)
        rf"({_EYES})({_MOUTH}{_LETTER})",  # voici :Paris
        rf"([^{BLANK}]<)(3)|(<)(3[.,]?{_LETTER})",  # x<3, <30
        r'([\p{L}\p{M})\]”’"]\.)([0-9])',  # p.5
    ]
)
_BEFORE_SPACE, _AFTER_SPACE = (1, 2, 4, 6, 8, 10), (3, 5, 7, 9, 11)
PARTED = " ".join("".join(f"${{{k}}}" for k in side) for side in (_BEFORE_SPACE, _AFTER_SPACE))
# Every lookalike holds one of these, and they are far quicker to find.
MAY_HOLD_LOOKALIKE = rf"{_EYES}{_MOUTH}|<3|\.[0-9]"


def words_in_sql(language: str) -> dict[str, object]:
    """The steps of `splitting.words`, as `Tokenizer.in_sql` gives them."""
    return {
        "removed": [(f"[{HINTS}]", "")],
        "normalized": True,
        "parted": LOOKALIKE,
        "groups": len(_BEFORE_SPACE + _AFTER_SPACE),
        "before_space": _BEFORE_SPACE,
        "after_space": _AFTER_SPACE,
        "token": token(language),
    }
