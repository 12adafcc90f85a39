"""The `words` tokenizer's patterns, in the syntax that Rust's regex and RE2 share.

Neither can look around a match, and the first alternative that fits wins. Stored corpora depend on
what each version of the rules matches, so a change needs a new version.
"""

from dataclasses import dataclass
from functools import cache

from lmsql.tokenize.languages import SMALL_LETTER, Language, language_rules
from lmsql.tokenize.spaces import BLANK, HINTS, JOINERS

_LETTER = r"[\p{L}\p{N}\p{M}]"
_NUMBER = r"(?:[A-Za-z]*[0-9]+(?:[.,:][0-9]+)+|\.[0-9]+)(?:%|[A-Za-z]*)|[0-9]+%"

_PATH = (
    rf'(?:[^{BLANK}<>"“”‘’«»()\[\]—…，。、]|\([\x21-\x27\x2a-\x7e]*\))*'
    rf"(?:{_LETTER}|[/=]|\([\x21-\x27\x2a-\x7e]*\))"
)
# The bounds keep a long run such as a-a-a-… from being scanned again for each of its tokens.
_NAME = r"[A-Za-z0-9]+(?:[._+-][A-Za-z0-9]+){0,4}"
_DOMAIN = r"@[A-Za-z0-9-]+(?:\.[A-Za-z0-9]+(?:-[A-Za-z0-9]+)*)+"
_HOST = r"[A-Za-z0-9]+(?:\.[a-z0-9]+){0,3}\.(?:com|org|net|edu|gov)(?:\.[a-z]{2})?"
_ADDRESS = rf"(?:[A-Za-z]+://|www\.){_PATH}|{_NAME}{_DOMAIN}|{_HOST}(?:/{_PATH}|{_LETTER}*)"

_EYES, _MOUTH = r"[:;]['-]?", r"[()DPpO/|]"
_EMOTICON = rf"{_EYES}{_MOUTH}|\^_\^|-_-|<3"
# A whole token that is no word.
PUNCTUATION = rf"^(?:[^\p{{L}}\p{{N}}]*|ʼ|{_EMOTICON})$"

_FLAG = r"[\x{1F1E6}-\x{1F1FF}]{2}"
# A mark keeps its accents, and an emoji its skin tone, its tags and those joined to it.
_MARK = (
    rf"[^{BLANK}]"
    r"(?:[\p{M}\x{1F3FB}-\x{1F3FF}\x{E0020}-\x{E007F}]|\x{200D}[\p{So}\x{2194}])*"
)

# Rules 2 take the marks inside words from the word-break properties of Unicode's UAX #29. Left out
# are those that prose also sets between two words with no space: hyphens, `.`, `:` and `;`.
_CONNECTORS = r"\p{Pc}"  # ExtendNumLet
_BETWEEN_LETTERS = (
    r"\x{FF07}\x{5F3}\x{5F4}"  # The full-width apostrophe; Hebrew's geresh and gershayim.
    r"\x{55A}-\x{55C}\x{55E}\x{55F}"  # Armenian sets its ! and ? over a word's stressed vowel.
    r"\x{70F}\x{180E}"  # Syriac's abbreviation mark, and Mongolian's vowel separator.
    # Tone letters, which Unicode files as symbols.
    r"\x{2C2}-\x{2C5}\x{2D2}-\x{2D7}\x{2DE}\x{2DF}\x{2E5}-\x{2EB}\x{2ED}\x{2EF}-\x{2FF}"
    r"\x{A708}-\x{A716}\x{A720}\x{A721}\x{A789}\x{A78A}\x{AB5B}"
)
# Hawai‘i, étudiant·e. Before a capital, or in a script that has none, these separate two words.
_BEFORE_SMALL_LETTER = r"‘´·\x{2027}"
_HEBREW = r"[\x{5D0}-\x{5EA}]"
_MONGOLIAN_SUFFIX = r"\x{202F}[\x{1820}-\x{1878}]"
_BETWEEN_DIGITS = r".,:\x{66B}\x{66C}\x{60C}\x{60D}\x{7F8}\x{2044}\x{2024}\x{FE50}\x{FE52}"
_PERCENT = r"[%\x{66A}％]"
_ANY_NUMBER = "|".join(
    [
        # Chinese sets a full-width comma between two numbers in ASCII digits.
        rf"[０-９]+(?:[．，：][０-９]+)+{_PERCENT}?",
        rf"(?:[A-Za-z]*\p{{Nd}}+(?:[{_BETWEEN_DIGITS}]\p{{Nd}}+|['’\x{{202F}}][0-9]{{3,}})+"
        rf"|\.[0-9]+)(?:{_PERCENT}|[A-Za-z]*)",
        rf"\p{{Nd}}+{_PERCENT}",
    ]
)
# Either has a letter, so #1 and @10 are a mark and a number.
_TAG_OPENS = r"[#@＃＠][0-9_]*\p{L}"
# Handles that are not written as words are: @ann@a.social, @ann.k, @ann__k, @ann_
_HANDLE = (
    rf"@[0-9_]*[A-Za-z][A-Za-z0-9_]*(?:{_DOMAIN}|(?:\.[a-z][a-z0-9_]*)+|_[A-Za-z0-9À-ɏ]*(?:['’]s)?)"
)
_ITALICS_END = r"_(?:$|[ -/:-?\t-\r”’—])"
# A soft hyphen at a line's end is where the typesetter divided a word.
_DIVIDED = r"\x{AD}[ \t]*[\n-\r\x{85}\x{2028}][ \t-\r]*"

# From rules 3, what keyboards and editions set for an apostrophe does all that one does.
APOSTROPHE_LIKE = "‘‛´`′＇\u1fbd\u1fbf"
# Greek elides a word's last vowel, and a final sigma shows that it did not.
_GREEK_ELIDED = rf"[Ά-ρσ-ώ]['’{APOSTROPHE_LIKE.replace('‘', '')}]"
_GREEK = r"\x{370}-\x{3FF}\x{1F00}-\x{1FFF}"
_BESIDE_WORD, _ALPHABETIC = r"[ -/:-?\t-\r\xa0“”«»—…]", "[A-Za-zÀ-ɏЀ-џ]"

# A sentence with none of these has the same forms under every version of the rules.
MAY_DEPEND_ON_RULES = (
    r"[^\x00-\x7f\xa0À-ɏΈ-ώЀ-џ“”‘’«»„–—…£€]|[#@_]|[^ ]‘|:[^ ]|\.['’]|[0-9][A-Za-z%]*['’]"
    r"|[^ ]`|[Ά-ώ]['’]"
)


@dataclass(frozen=True)
class Patterns:
    """The steps from a sentence to its forms. NFC comes between the first two."""

    removed: str
    # What `token` would keep whole, but its neighbours show to be ordinary punctuation. Each
    # alternative has two groups, and a space goes between them.
    lookalikes: tuple[str, ...]
    # Every lookalike holds one of these, and they are far quicker to find.
    may_hold_lookalike: str
    token: str

    @property
    def lookalike(self) -> str:
        return "|".join(self.lookalikes)

    @property
    def sides(self) -> tuple[range, range]:
        """The groups before the space, and those after it."""
        groups = 2 * len(self.lookalikes)
        return range(1, groups + 1, 2), range(2, groups + 1, 2)

    @property
    def parted(self) -> str:
        """The replacement for `lookalike`."""
        return " ".join("".join(f"${{{k}}}" for k in side) for side in self.sides)

    def in_sql(self) -> dict[str, object]:
        before_space, after_space = self.sides
        return {
            "removed": [(self.removed, "")],
            "normalized": True,
            "may_be_parted": self.may_hold_lookalike,
            "parted": self.lookalike,
            "groups": 2 * len(self.lookalikes),
            "before_space": before_space,
            "after_space": after_space,
            "token": self.token,
        }


@cache
def patterns(language: str, rules: int) -> Patterns:
    removed, may_hold = f"[{HINTS}]", rf"{_EYES}{_MOUTH}|<3|\.[0-9]"
    if rules >= 2:
        removed = f"{_DIVIDED}|{removed}"
        may_hold += rf"|[^ ][#@＃＠]|[A-Za-z]_[^ -/:-@”’—]|[¹²³⁰⁴-⁹]|'{_HEBREW}"
    if rules >= 3:
        may_hold += f"|ʼ|['‘][{_GREEK}]"
    own = language_rules(language)
    return Patterns(removed, _lookalikes(own, rules), may_hold, _token(own, rules))


def _token(language: Language, rules: int) -> str:
    abbreviation = "|".join(
        [
            r"(?:Ph|Ed|LL)\.[DB]\.|[BM]\.Sc\.",
            r"(?:[\p{Lu}\p{Ll}]\.){2,}",
            rf"(?:{language.all_titles}|{language.all_abbreviations})\.",
            r"[^\P{Lu}I]\.",  # An initial. "I." is nearly always the pronoun.
        ]
    )
    alike = APOSTROPHE_LIKE if rules >= 3 else ""
    elision = [f"(?i:{language.elided})['’ʼ{alike}]"] if language.elided else []
    inside = f"'’{JOINERS}{language.inside_word}"
    marks = [_EMOTICON, r"\.{2,}|-{2,}", _FLAG, _MARK]
    if rules == 1:
        word = rf"{_LETTER}+(?:[{inside}]{_LETTER}+)*"
        return "|".join([_ADDRESS, abbreviation, _NUMBER, *elision, word, *marks])

    colon = [f":{language.after_colon}"] if language.after_colon else []
    # Each further copy of a large class such as \p{L} slows every load, so words of all kinds
    # share one.
    greek = f"{_GREEK_ELIDED}|" if rules >= 3 else ""
    letter = rf"""(?:{_HEBREW}(?:["”]{_HEBREW})*['\x{{5F3}}]?|{greek}{_LETTER})"""
    goes_on = [
        rf"[{inside}{_BETWEEN_LETTERS}{_CONNECTORS}]?{letter}",
        f"[{_BEFORE_SMALL_LETTER}{alike}]{SMALL_LETTER}",
        _MONGOLIAN_SUFFIX,
        *colon,
    ]
    word = rf"(?:{_TAG_OPENS}|{letter})(?:{'|'.join(goes_on)})*"
    ending = "|".join([f"['’{alike and alike + 'ʼ'}]{SMALL_LETTER}", *colon])
    with_ending = rf"(?:{abbreviation}|{_ANY_NUMBER})(?:(?:{ending}){SMALL_LETTER}*)?"  # U.S.'s
    return "|".join([_ADDRESS, _HANDLE, with_ending, *elision, word, *marks])


def _lookalikes(language: Language, rules: int) -> tuple[str, ...]:
    # These come first, so that no later alternative parts them.
    whole = [_ADDRESS]
    parted = [
        rf"([^{BLANK}]{_EYES})({_MOUTH})",  # (see this:)
        rf"({_EYES})({_MOUTH}{_LETTER})",  # voici :Paris
        rf"([^{BLANK}]<)(3)",  # x<3
        rf"(<)(3[.,]?{_LETTER})",  # <30
        r'([\p{L}\p{M})\]”’"]\.)([0-9])',  # p.5
    ]
    if rules >= 2:
        if language.after_colon:
            whole.append(rf"[^{BLANK}](?::{language.after_colon}{_LETTER}*)+")  # TV:pä
        if not language.is_unspaced:  # Chinese closes a topic with a second #.
            whole.append(r"(?:#\p{L}[\p{L}\p{N}\p{M}_]*){2,}")  # #snow#ice
        parted += [
            r"([\p{L}\p{N}\p{M}&][#@＃＠])()",  # C#m, me@home, &#x27;
            # Plain text marks italics so, and they may be part of a word.
            r"""((?:^|[ \t-\r"“‘(—-])_[A-Za-z]+_)()""",  # _any_one
            rf"()([#@][A-Za-z0-9_]*{_ITALICS_END})",  # Not so @the_real_
            rf"([A-Za-z])(_[A-Za-z]+{_ITALICS_END})",  # every_one_
            r"(\p{Ll}{3})([¹²³⁰⁴-⁹])",  # A note's number, unlike km².
            rf"""((?:^|[ \t-\r(])'{_HEBREW}+)(')""",  # A closing quote, unlike a geresh.
        ]
    if rules >= 3:
        # A closing quote, unlike an elision: ‘τὸν λόγον’.
        parted.append(rf"((?:^|[ \t-\r(])['‘][{_GREEK}][{_GREEK} \t-\r,'’]*?[ά-αεηινουωϊ-ώ])(['’])")
        if language.elided:
            whole.append(rf"(?:^|{_BESIDE_WORD})(?i:{language.elided})ʼ")
        if not language.apostrophe_is_letter:
            parted += [
                rf"((?:^|{_BESIDE_WORD})ʼ)({_ALPHABETIC})",  # ʼtis
                rf"({_ALPHABETIC}|ς)(ʼ(?:$|{_BESIDE_WORD}))",  # dogsʼ
            ]
    return (f"({'|'.join(whole)})()", *parted)
