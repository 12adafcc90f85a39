"""Listed expressions, each made one token. One search finds them all, however many there are."""

import re
from collections import defaultdict
from collections.abc import Callable, Iterator
from itertools import product

import polars as pl

from lmsql.tokenize.languages import language_rules
from lmsql.tokenize.spaces import UNSPACED
from lmsql.tokenize.splitting import replaced_rows

# Each expression, with its canonical spelling if it has one.
Phrases = tuple[tuple[str, str | None], ...]
_Step = Callable[[pl.Series], pl.Series]

# No token holds ASCII white space. Each token of a match is replaced by a mark that says what to
# write: its form, opening a token or after a `_` or nothing, or else a canonical spelling.
_OPEN, _AFTER_SPACE, _ATTACHED, _CANONICAL = "\t", "\n", "\v", "\f"
_SHORT_RUN = re.compile(f"[{UNSPACED}]{{2,5}}")

_STOP = re.compile(r"[.!?…。！？]+")
_SPACE = re.compile(r"\s+")
# Phrases are found by this many characters before a stop, so that thousands cost no more than one.
_KEY = 4
_LOOSE = str.maketrans("İı’ʼ", "ii''")


class PhraseMerger:
    """`split` and `fold` are the tokenizer's: from sentences to forms, and from forms to words."""

    def __init__(self, phrases: Phrases, language: str, split: _Step, fold: _Step) -> None:
        self._fold = fold
        spellings = dict(_spellings(phrases))
        splits = split(pl.Series(list(spellings), dtype=pl.String)).to_list()
        rows = [
            ("  ".join(forms), f" {'  '.join(_marks(spelling, forms, canonical))} ")
            for (spelling, canonical), alone in zip(spellings.items(), splits, strict=True)
            for forms in _splits_in_context(spelling, alone, language)
            if forms
        ]
        table = pl.DataFrame(rows, schema={"sought": pl.String, "marks": pl.String}, orient="row")
        table = (
            table.with_columns(sought=self._searchable(table["sought"].str.split("  ")))
            .unique("sought", keep="last", maintain_order=True)
            .sort(pl.col("sought").str.len_bytes(), descending=True, maintain_order=True)
        )
        # What to find, longest first, and the marks that replace it.
        self._sought, self._marks = table["sought"].to_list(), table["marks"].to_list()

    def merge(self, forms: pl.Series) -> pl.Series:
        """Lists of forms, with the phrases merged."""
        if not self._sought:  # Every phrase is of characters that no token holds.
            return forms
        words, marked, form = pl.col("words"), pl.col("marked"), pl.col("form")
        found = (
            pl.DataFrame({"form": forms, "words": self._searchable(forms)})
            .with_row_index("row")
            .with_columns(marked=words.str.replace_many(self._sought, self._marks, leftmost=True))
            .filter(marked != words)
        )
        if found.is_empty():
            return forms
        written = (
            pl.when(marked == _AFTER_SPACE)
            .then("_" + form)
            .when(marked == _ATTACHED)
            .then(form)
            .when(marked == _CANONICAL)
            .then(pl.lit(""))
            .when(marked.str.starts_with(_CANONICAL))
            .then(" " + marked.str.strip_prefix(_CANONICAL))
            .otherwise(" " + form)
        )
        merged = (
            found.select("row", form, marked.str.strip_chars(" ").str.split("  "))
            .explode("form", "marked")
            .select("row", form=written)
            .group_by("row", maintain_order=True)
            .agg(form.str.join(""))
        )
        return replaced_rows(forms, merged["row"], merged["form"].str.strip_prefix(" "))

    def _searchable(self, forms: pl.Series) -> pl.Series:
        """Each word has a space of its own on both sides, so only whole tokens match."""
        return " " + self._fold(forms.list.join("  ")) + " "


def _spellings(phrases: Phrases) -> Iterator[tuple[str, str | None]]:
    """Later ones win. A canonical spelling is a phrase too, so that it can be typed."""
    canonicals = [(canonical, canonical) for _, canonical in phrases if canonical]
    by_word = {canonical.lower(): canonical for canonical, _ in canonicals}
    for expression, canonical in [*canonicals, *phrases]:
        # As results print it.
        spellings = [expression.replace(" ", "_"), expression]
        if "." in expression:  # St. is one token, but st. is two.
            spellings = [expression.lower(), expression.upper(), expression.title(), *spellings]
        for spelling in spellings:
            yield spelling, canonical or by_word.get(expression.lower())


def _splits_in_context(spelling: str, alone: list[str], language: str) -> Iterator[list[str]]:
    """A dictionary splits a name differently from one sentence to the next."""
    yield alone
    if language_rules(language).is_unspaced and _SHORT_RUN.fullmatch(spelling):
        for gaps in product(["", " "], repeat=len(spelling) - 1):
            yield "".join(map(str.__add__, spelling, [*gaps, ""])).split()


def _marks(spelling: str, forms: list[str], canonical: str | None) -> list[str]:
    if canonical:
        return [_CANONICAL + "_".join(canonical.split()), *[_CANONICAL] * (len(forms) - 1)]
    marks, rest = [_OPEN], spelling[len(forms[0]) :]
    for form in forms[1:]:
        marks.append(_AFTER_SPACE if rest.startswith(" ") else _ATTACHED)
        rest = rest.lstrip(" ")[len(form) :]
    return marks


class PhraseStops:
    """The stops inside phrases, which end no sentence."""

    def __init__(self, phrases: Phrases) -> None:
        self._around: dict[str, set[tuple[str, str]]] = defaultdict(set)
        self._reach = 0
        for expression, canonical in phrases:
            # A canonical spelling that is not itself listed may still close a sentence.
            for spelling in map(loosely, (expression, (canonical or "").rstrip(".!?"))):
                for stop in _STOP.finditer(spelling):
                    head, tail = spelling[: stop.end()], spelling[stop.end() :]
                    self._around[head[-_KEY:]].add((head, tail))
                    # The text may have a line end and an indent for each space.
                    self._reach = max(self._reach, len(spelling) + 40)

    def cover(self, text: str, end: int) -> bool:
        """Whether the stop that ends at this offset belongs to a phrase."""
        if not self._around:
            return False
        before = loosely(text[max(0, end - self._reach) : end])
        after = loosely(text[end : end + self._reach])
        return any(
            before.endswith(head)
            and after.startswith(tail)
            and not before.removesuffix(head)[-1:].isalnum()
            and not (tail[-1:].isalnum() and after.removeprefix(tail)[:1].isalnum())
            for length in range(1, _KEY + 1)
            for head, tail in self._around.get(before[-length:], ())
        )


def loosely(text: str) -> str:
    """Normalized so that case, apostrophes and spacing do not matter, in any language."""
    return _SPACE.sub(" ", text.translate(_LOOSE).lower())
