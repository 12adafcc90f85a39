"""`--textbook`: a stored text in words, over the public views, and its n-grams."""

from __future__ import annotations

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from enum import Enum, auto
from typing import TYPE_CHECKING

from lmsql.core.choices import Punctuation, TokenSelection, Voice
from lmsql.core.errors import LmsqlError, option
from lmsql.core.symbols import symbols_for
from lmsql.corpus.texts import Text
from lmsql.engine.relations import Relation, Sql, relation
from lmsql.engine.render import Step, steps

if TYPE_CHECKING:
    from lmsql.corpus.ngrams import Counting

WIDTH = 100
_INDENT = "    "
_COLUMN = re.compile(r"\s+(?!\)|end\b)\S.* as (\w+),?")
_CLOSES = re.compile(r"\)|end\b")
_STARTS_A_LINE = re.compile(r"(union|select|left join|\w+ as \()")
# What only Spark and Parquet need. A string is matched first, and stays.
_NOISE = re.compile(
    r"('[^']*')|cast\((sum\(\w+\)) as bigint\)|\b([\d.]+?)(?:\.0)?e0\b|\b(\w+) as \4\b"
)

# What a slide holds.
FEW_LINES = 15


class _Brackets(Enum):
    """Where a step that takes several lines opens and closes."""

    ON_LINES_OF_THEIR_OWN = auto()
    CLOSED_ON_LAST_LINE = auto()
    RUN_ON = auto()


# Whether there are notes, and the brackets: from the easiest to read to the shortest.
_LAYOUTS = [
    (True, _Brackets.ON_LINES_OF_THEIR_OWN),
    (True, _Brackets.CLOSED_ON_LAST_LINE),
    (False, _Brackets.ON_LINES_OF_THEIR_OWN),
    (False, _Brackets.CLOSED_ON_LAST_LINE),
    (False, _Brackets.RUN_ON),
]


@dataclass
class _Block:
    """A line, those that are indented under it, and the line that closes them."""

    opening: str
    inner: list[_Block] = field(default_factory=list)
    closing: str = ""

    @property
    def pieces(self) -> list[_Block]:
        """Its lines with no indentation."""
        inner = [piece for each in self.inner for piece in each.pieces]
        return [_Block(self.opening), *inner, *[_Block(self.closing)] * bool(self.closing)]

    @property
    def flat(self) -> str:
        line = self.opening
        for piece in filter(None, [*(each.flat for each in self.inner), self.closing]):
            line += piece if line.endswith("(") or piece.startswith(")") else f" {piece}"
        return line


def short_form(relation: Relation, most_lines: int | None = None) -> str:
    """One query. It is set more tightly if that brings it within `most_lines`.

    A step's note is its argument `note`, or else the first line of its file.
    """
    found = steps(relation)
    bodies = _without_unread_columns(found)
    layouts = [list(_laid_out(found, bodies, *layout)) for layout in _LAYOUTS]
    fitting = (lines for lines in layouts if most_lines is None or len(lines) <= most_lines)
    return "\n".join(next(fitting, layouts[0]))


def stacked_forms(queries: Sequence[str]) -> str:
    """The rows of each query in turn."""
    return queries[0] if len(queries) == 1 else "(\n" + "\n) union all (\n".join(queries) + "\n)"


def _without_unread_columns(found: Sequence[Step]) -> list[list[str]]:
    """Each step's lines. The files that the commands run have columns for every estimator."""
    bodies: list[list[str]] = []
    for step in reversed(found):
        lines = [
            _NOISE.sub(lambda noise: noise[noise.lastindex or 0], line)
            for line in step.body.split("\n")
            if line.strip() and not line.lstrip().startswith("--")
        ]
        is_borrowed = not step.relation.template.startswith("models/textbook/")
        for place in reversed(range(len(lines))):
            others = "\n".join(lines[place + 1 :] + [line for each in bodies for line in each])
            column = _COLUMN.fullmatch(lines[place])
            is_unread = is_borrowed and column and not re.search(rf"\b{column[1]}\b", others)
            if is_unread and not lines.pop(place).endswith(","):
                lines[place - 1] = lines[place - 1].removesuffix(",")
        bodies.insert(0, lines)
    return bodies


def _laid_out(
    found: Sequence[Step], bodies: list[list[str]], has_notes: bool, brackets: _Brackets
) -> Iterator[str]:
    noted = set()
    for place, (step, body) in enumerate(zip(found, bodies, strict=True)):
        note = step.relation.arguments.get("note", step.body.partition("\n")[0].lstrip("- "))
        if has_notes and note not in noted:
            noted.add(note)
            yield f"-- {note}"
        if step is found[-1]:
            blocks = _blocks(body)
            if brackets is _Brackets.RUN_ON:
                yield from _run_on(blocks)
            else:
                yield from _filled(blocks, "")
            continue
        opening = f"{'' if place else 'with '}{step.name} as ("
        block = _Block(opening, _blocks(body), ")" if step is found[-2] else "),")
        if len(block.flat) <= WIDTH:
            yield block.flat
        elif brackets is _Brackets.ON_LINES_OF_THEIR_OWN:
            yield from [opening, *_filled(block.inner, _INDENT), block.closing]
        elif brackets is _Brackets.CLOSED_ON_LAST_LINE:
            *lines, last = _filled(block.inner, _INDENT)
            yield from [opening, *lines, last + block.closing]
        else:
            *lines, last = _run_on([_Block(opening, block.inner)])
            yield from [*lines, last + block.closing]


def _run_on(blocks: Sequence[_Block]) -> list[str]:
    first, *rest = (piece for block in blocks for piece in block.pieces)
    return _filled(rest, _INDENT, first.opening)


def _blocks(lines: Sequence[str]) -> list[_Block]:
    blocks: list[_Block] = []
    depths = [len(line) - len(line.lstrip(" ")) for line in lines]
    starts = [place for place, depth in enumerate(depths) if depth <= depths[0]]
    for start, end in zip(starts, [*starts[1:], len(lines)], strict=False):
        line = lines[start].strip(" ")
        if blocks and _CLOSES.match(line):
            blocks[-1].closing = line
        else:
            blocks.append(_Block(line, _blocks(lines[start + 1 : end])))
    return blocks


def _filled(blocks: Sequence[_Block], indent: str, opening: str = "") -> list[str]:
    """As many whole blocks on a line as fit, the first of them after `opening` if it does."""
    lines, is_open = [opening] if opening else [], bool(opening)
    for place, block in enumerate(blocks):
        is_open &= not (place and _STARTS_A_LINE.match(block.opening))
        lead = (lines[-1] + ("" if lines[-1].endswith("(") else " ")) if is_open else indent
        if is_open and len(lead + block.flat) <= WIDTH:
            lines[-1] = lead + block.flat
        elif len(indent + block.flat) <= WIDTH or not block.inner:
            lines.append(indent + block.flat)
            is_open = True
        else:
            head = (lead if is_open and not place else indent) + block.opening
            lines[len(lines) - (is_open and not place) :] = (
                [head, *_filled(block.inner, indent + _INDENT), indent + block.closing]
                if block.closing
                else _filled(block.inner, indent + _INDENT, head)
            )
            is_open = False
    return lines


def no_short_form(cause: str, remedy: str = "") -> LmsqlError:
    otherwise = f"{remedy}, or leave" if remedy else "Leave"
    return LmsqlError(
        f"There is no textbook form, since {cause}. {otherwise} {option('textbook', True)} out "
        "for the full SQL."
    )


def columns(n: int) -> list[Sql]:
    """Those of the shift that hold an n-gram, in reading order."""
    return [*(Sql(f"h{k}") for k in range(n - 1, 0, -1)), Sql("word")]


@dataclass(frozen=True)
class TextInWords:
    text: Text
    selection: TokenSelection
    boundaries: bool

    def check(self, symbols: Sequence[str]) -> None:
        """Refuse a text that the views do not hold as it is read, or that spells a symbol."""
        text = self.text
        if not text.is_stored:
            raise no_short_form(
                f"the views do not hold '{text.label}'", "Store it with `lmsql add`"
            )
        if text.retokenized:
            raise no_short_form(
                f"the model does not read '{text.label}' by its stored tokens",
                "Add the text and train the model with the same options",
            )
        if text.voice and self.boundaries:
            raise no_short_form(f"each run of @{text.voice} has boundaries of its own")
        if symbols:
            counts = text.word_counts(self.selection)
            spelt = relation("models/textbook/spelt_symbols", word_counts=counts, symbols=symbols)
            for row in text.session.engine.rows(spelt):
                raise no_short_form(f"'{text.label}' has a word that is spelt {row['word']}")

    @property
    def has_gaps(self) -> bool:
        """Whether some tokens do not count, and yet part their neighbours. Their word is null."""
        return self.selection.punctuation is Punctuation.BREAK or self.text.voice is not None

    def words(
        self, prefix: str = "", *, least: int = 1, vocabulary: Relation | None = None
    ) -> Relation:
        """A word that is seen under `least` times, or is not in `vocabulary`, becomes <UNK>."""
        text, punctuation = self.text, self.selection.punctuation
        voice = ["is_speech" if text.voice is Voice.SPEECH else "not is_speech"] * bool(text.voice)
        mark = f"(is_punctuation and {voice[0]})" if voice else "is_punctuation"
        part = text.part and text.part.name
        tokens = relation(
            "models/textbook/text", f"{prefix}text", corpus=text.corpus.name, part=part
        )
        return relation(
            "models/textbook/words",
            f"{prefix}words",
            tokens=tokens,
            unit=self.selection.unit,
            counted=voice + ["not is_punctuation"] * (punctuation is Punctuation.BREAK),
            dropped=mark if punctuation is Punctuation.DROP else None,
            boundaries=self.boundaries,
            least=least,
            vocabulary=vocabulary,
        )

    def shifted(self, words: Relation, n: int, name: str = "shifted") -> Relation:
        if n == 1 and not self.has_gaps:
            return words
        given = {"boundaries": self.boundaries, "has_gaps": self.has_gaps}
        return relation("models/textbook/shifted", name, words=words, n=n, **given)

    def is_whole(self, n: int, given: int = 0) -> Sql | None:
        """The condition that a row of the shift has an n-gram, unless all do. One <BOS> counts.

        The first `given` words are tested elsewhere.
        """
        if self.boundaries:
            return Sql(f"h{n - 2} <> '<BOS>'") if n > 2 else None
        history = columns(n)[given : -1 if self.has_gaps else min(n - 1, 1)]
        return Sql(f"{' || '.join(history)} is not null") if history else None


def ngrams_in_words(text: Text, counting: Counting, size: int, top: int) -> str:
    source, n = TextInWords(text, counting.selection, counting.boundaries), counting.n
    source.check([*symbols_for(boundaries=counting.boundaries, open_vocabulary=False)])
    stopped = []
    if counting.stopwords:
        rows = text.session.engine.rows(relation("engine/stored", files=counting.stopwords))
        stopped = sorted(row["word"] for row in rows)
    query = relation(
        "models/textbook/ngrams",
        shifted=source.shifted(source.words(), n),
        n=n,
        columns=columns(n),
        whole=source.is_whole(n, len(counting.after)),
        after=list(counting.after),
        stop_words=relation("models/textbook/stop_words", listed=stopped) if stopped else None,
        min_count=counting.min_count,
        size=size,
        top=top,
    )
    return short_form(query, FEW_LINES)
