"""How a tagger wrote its tags into running text: `The/at`, `The_AT`, or `went_VVD_go`."""

import re
from collections.abc import Iterator
from dataclasses import dataclass

from lmsql.core.errors import LmsqlError, option

# A tag of markup such as `<s>`, or a token.
_ITEM = re.compile(r"<(/?[A-Za-z]\w*+)(?:\s[^<>]{0,200})?/?>|\S(?:(?!</?[a-z]+>)\S)*")
_TAG = re.compile(r"[^\W\d_][^\s/]{0,19}|[^\w\s]{1,3}(?:-?[A-Za-z-]{2,9})?")
# The Penn Treebank's brackets and rules, and the mark with which CLAWS opens a sentence.
_LAYOUT = re.compile(r"[\[\]^]|={5,}")
_STOP = re.compile(r"[.!?…。！？؟।]+")
_MARK = re.compile(r"[.,!?;:。，।]")
_MOSTLY = 0.9


@dataclass(frozen=True)
class Tagging:
    separator: str
    has_lemmas: bool = False
    is_wrapped: bool = False

    @classmethod
    def of(cls, lines: list[str], name: str) -> "Tagging":
        style, share = _likeliest(lines)
        if share < 0.5 and any(map(str.strip, lines)):
            raise LmsqlError(
                f"Cannot read {name} as tagged text: few of its words have a tag, as in river/nn "
                f"or river_NN1. Give {option('input_format', 'text')}, or vrt for a token a line."
            )
        rows = [forms for line in lines if (forms := [word[0] for word in style.words(line)])]
        stops = sum(bool(_STOP.fullmatch(form)) for row in rows for form in row)
        ends = sum(any(map(_STOP.fullmatch, row[-2:])) for row in rows)
        is_wrapped = 2 * ends < stops or 0 < 2 * ends <= len(rows)
        return cls(style.separator, style.has_lemmas, is_wrapped)

    def items(self, line: str) -> Iterator[str | tuple[str, str, str | None]]:
        """Each word's form, tag and lemma, and the name of each tag of markup."""
        for item in _ITEM.finditer(line):
            if item[1]:
                yield item[1].lower()
            elif not _LAYOUT.fullmatch(item[0]):
                yield self._word(item[0])

    def words(self, line: str) -> list[tuple[str, str, str | None]]:
        return [item for item in self.items(line) if not isinstance(item, str)]

    def _word(self, token: str) -> tuple[str, str, str | None]:
        form, *layers = token.rsplit(self.separator, 1 + self.has_lemmas)
        if not (form and layers and _TAG.fullmatch(layers[0])):
            return token, "", None
        return form.replace("\\/", "/"), layers[0], layers[1] if layers[1:] else None


def is_tagged(opening: str) -> bool:
    """Paths and identifiers have such separators too, but no one tags a comma except a tagger."""
    words = _tagged_words(opening)
    return len(words) >= 4 and any(_MARK.fullmatch(form) for form, _ in words)


def seems_tagged(opening: str) -> bool:
    tags = [tag for _, tag in _tagged_words(opening)]
    return (
        len(set(tags)) > 1 and len(tags) >= 4 and (tags[0].isupper() or len(set(tags)) < len(tags))
    )


def _tagged_words(opening: str) -> list[tuple[str, str]]:
    """No words, unless nearly all have a tag and most share a line."""
    if 3 * max(map(opening.count, "/_")) < len(opening.split()):  # Prose is spared the rest.
        return []
    lines = opening.split("\n")
    style, share = _likeliest(lines)
    rows = list(filter(None, map(style.words, lines)))
    words = [(form, tag) for row in rows for form, tag, _ in row]
    return words if share >= _MOSTLY and len(words) > 2 * len(rows) else []


def _likeliest(lines: list[str]) -> tuple[Tagging, float]:
    """With the share of the words that it gives a tag."""
    found = []
    for separator in "/_":
        plain = Tagging(separator)
        words = [word for line in lines for word in plain.words(line)]
        tokens = [form + separator * bool(tag) for form, tag, _ in words]
        twice = sum(token.count(separator) > 1 for token in tokens)
        style = Tagging(separator, has_lemmas=twice > _MOSTLY * len(words))
        if style.has_lemmas:
            words = [word for line in lines for word in style.words(line)]
        found.append((style, sum(bool(tag) for _, tag, _ in words) / max(1, len(words))))
    return max(found, key=lambda each: each[1])
