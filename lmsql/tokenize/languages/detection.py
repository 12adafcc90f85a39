"""Which language a text is in, judged by py3langid on passages spread over it."""

import re
from collections import Counter
from functools import cache
from typing import Any

from lmsql.tokenize.languages import language_rules
from lmsql.tokenize.languages.codes import base_language

_PASSAGES, _PASSAGE_LENGTH = 8, 400
# In UTF-8, so that it means about two sentences in any script. Less is too short to judge.
_FEWEST_BYTES = 160
_WORD = re.compile(r"[^\s\d!-@\[-`{-~]{2,}")
# These have about a quarter of the letters of English prose, and under 5% of other languages'.
ENGLISH = frozenset(
    re.findall(
        r"\w+",
        """the and of to in that it is was he she his her him you your for with as at had have has
        not be by but from they them their this these those which who what when where were are we
        our my or an if would will can could should there been its than then out up about into more
        some very all one just like how after over""",
    )
)
_ENGLISH_SHARE = 0.1
# Close kin, such as Croatian and Bosnian, share the probability, so the best three are summed.
_SURE, _LIKELY, _POSSIBLE = 0.9, 0.5, 0.05
_NO_LANGUAGE = "zxx"

# The languages that a passage may be in, with their probabilities. Empty if it is doubtful.
_Verdict = Counter[str]


def main_language(text: str) -> str | None:
    """That of more than half the text. None if it is short or doubtful."""
    verdicts = _verdicts(text)
    best = _likeliest(verdicts)
    return best if sum(best in each for each in verdicts) > len(verdicts) / 2 else None


def likeliest_language(text: str) -> str | None:
    """That of most of a document, however short. None if no language is likely."""
    return _likeliest([_identified(passage, _LIKELY) for passage in _passages(text)])


def other_language(text: str, language: str) -> str | None:
    """The commonest other one, if over a third of the text is surely not in this language."""
    verdicts, own = _verdicts(text), _detected_as(language)
    foreign = [each for each in verdicts if each and own not in each]
    other = _likeliest(foreign) if len(foreign) > len(verdicts) / 3 else None
    # A language that py3langid lacks is taken for its nearest kin.
    return other if other in (None, "en") or own in _identifier().labels else None


def _detected_as(language: str) -> str:
    return language_rules(code := base_language(language)).detected_as or code


def _likeliest(verdicts: list[_Verdict]) -> str | None:
    return next((code for code, _ in sum(verdicts, _Verdict()).most_common(1)), None)


def _passages(text: str) -> list[str]:
    count = max(1, min(_PASSAGES, len(text) // _PASSAGE_LENGTH))
    starts = ((len(text) * (2 * n + 1) // count - _PASSAGE_LENGTH) // 2 for n in range(count))
    return [text[max(0, start) : max(0, start) + _PASSAGE_LENGTH].lower() for start in starts]


def _verdicts(text: str) -> list[_Verdict]:
    """py3langid takes most of a second to load, which plain English does not wait for."""
    passages = _passages(text)
    words = [_WORD.findall(passage) for passage in passages]
    if sum(len("".join(each).encode()) for each in words) < _FEWEST_BYTES:
        return []
    english = [_is_english(each) for each in words]
    if sum(english) >= len(passages) * 2 / 3:
        return [_Verdict(en=1)] * len(passages)
    return [
        _Verdict(en=1) if sure else _identified(passage)
        for passage, sure in zip(passages, english, strict=True)
    ]


def _is_english(words: list[str]) -> bool:
    common = sum(len(word) for word in words if word in ENGLISH)
    return common > _ENGLISH_SHARE * sum(map(len, words))


def _identified(passage: str, least: float = _SURE) -> _Verdict:
    best, verdict = _identifier().rank(passage)[:3], _Verdict()
    if sum(share for _, share in best) >= least and best[0][0] != _NO_LANGUAGE:
        for code, share in best:
            if share >= _POSSIBLE:
                verdict[_detected_as(code)] += share
    return verdict


@cache
def _identifier() -> Any:
    from py3langid.langid import MODEL_FILE, LanguageIdentifier

    return LanguageIdentifier.from_model_file(MODEL_FILE, norm_probs=True)
