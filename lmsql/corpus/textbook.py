"""`--textbook`: short queries over the public views, with words in place of ids.

This has a text's words and n-grams, and the printing. models/textbook.py adds the formulas.
"""

import re
from collections.abc import Sequence
from dataclasses import dataclass

from lmsql.core.choices import Punctuation, TokenSelection, Voice
from lmsql.core.errors import LmsqlError, invocation, option
from lmsql.core.symbols import symbols_for
from lmsql.corpus.ngrams import Counting
from lmsql.corpus.texts import Text
from lmsql.engine.relations import Relation, Sql, relation
from lmsql.engine.render import Step, steps

# What fits on a slide.
FEW_LINES = 15
_WIDTH = 100
_COLUMN = re.compile(r"\s+(?!\)|end\b)\S.* as (\w+),?")
_STARTS_A_LINE = re.compile(r"(union all|select|left join|\w+ as \()")
# The casts and exponents that only Spark and Parquet need. A string is matched first, and stays.
_NOISE = re.compile(
    r"('[^']*')|cast\((sum\(\w+\)) as bigint\)|\b([\d.]+?)(?:\.0)?e0\b|\b(\w+) as \4\b"
)


def ngrams_in_words(text: Text, counting: Counting, size: int, top: int) -> str:
    if counting.labels:
        raise no_short_form("it would have to group documents", "Name a part")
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
    """A stored text, as the steps that select its words and shift them."""

    text: Text
    selection: TokenSelection
    boundaries: bool

    def check(self, symbols: Sequence[str]) -> None:
        """Refuse a text that the views do not hold as it is read, or with a symbol as a word."""
        text = self.text
        if not text.is_stored:
            raise no_short_form(
                f"the views do not hold '{text.label}'", f"Store it with {invocation('add')}"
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
            found = relation("models/textbook/symbols", word_counts=counts, symbols=symbols)
            for row in text.session.engine.rows(found):
                raise no_short_form(f"'{text.label}' has {row['word']} as a word")

    @property
    def has_gaps(self) -> bool:
        """Whether some tokens only separate their neighbours. Their word is null."""
        return self.selection.punctuation is Punctuation.BREAK or self.text.voice is not None

    def words(
        self, prefix: str = "", *, min_count: int = 1, vocabulary: Relation | None = None
    ) -> Relation:
        """A word that is seen under `min_count` times, or is not in `vocabulary`, is <UNK>."""
        text, punctuation = self.text, self.selection.punctuation
        if text.condition:
            raise no_short_form("it would have to choose documents", "Name a part")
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
            min_count=min_count,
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


def short_form(query: Relation, most_lines: int = 0) -> str:
    """One statement. It loses its comments if that brings it within `most_lines`.

    A step's comment is its argument `note`, or else the first line of its file. Only whole lines
    are joined or dropped, and no value spans two, so a user's words stay as they are.
    """
    found, lines = steps(query), []
    for step, body in zip(found, _without_unread_columns(found), strict=True):
        note = step.relation.arguments.get("note", step.body.partition("\n")[0].lstrip("- "))
        if f"-- {note}" not in lines:
            lines.append(f"-- {note}")
        if step is not found[-1]:
            opening = f"{'with ' * (step is found[0])}{step.name} as ("
            body = [f"    {line.removeprefix('    ')}" for line in body]
            body = [opening, *body, ")" if step is found[-2] else "),"]
        lines += _filled(body)
    bare = [line for line in lines if not line.startswith("--")]
    return "\n".join(bare if len(bare) <= most_lines < len(lines) else lines)


def _without_unread_columns(found: Sequence[Step]) -> list[list[str]]:
    """Each step's lines. The files that the commands run have columns for every estimator."""
    bodies: list[list[str]] = []
    for step in reversed(found):
        lines = [
            _NOISE.sub(lambda noise: noise[noise.lastindex or 0], line)
            for line in step.body.split("\n")
            if line.strip() and not line.lstrip().startswith("--")
        ]
        is_shared = not step.relation.template.startswith("models/textbook/")
        for place in reversed(range(len(lines))):
            others = "\n".join(lines[place + 1 :] + [line for each in bodies for line in each])
            column = _COLUMN.fullmatch(lines[place])
            is_unread = is_shared and column and not re.search(rf"\b{column[1]}\b", others)
            if is_unread and not lines.pop(place).endswith(","):
                lines[place - 1] = lines[place - 1].removesuffix(",")
        bodies.insert(0, lines)
    return bodies


def _filled(lines: Sequence[str]) -> list[str]:
    """Each line joins the one before, if it fits there and starts no query of its own."""
    filled = [lines[0]]
    for line in lines[1:]:
        last, text = filled[-1], line.lstrip(" ")
        joined = last + ("" if last.endswith("(") or text.startswith(")") else " ") + text
        opens = last.endswith("(") and text.startswith("select")
        may_join = opens or not _STARTS_A_LINE.match(text)
        if text in (")", "),") or (may_join and len(joined) <= _WIDTH):
            filled[-1] = joined
        else:
            filled.append(line)
    return filled
