"""`--textbook`: a stored text in words, over the public views, and its n-grams."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass
from typing import TYPE_CHECKING

from lmsql.core.choices import Punctuation, TokenSelection, Voice
from lmsql.core.errors import LmsqlError, option
from lmsql.core.symbols import symbols_for
from lmsql.corpus.texts import Text
from lmsql.engine.relations import Relation, Sql, relation
from lmsql.engine.short_form import short_form

if TYPE_CHECKING:
    from lmsql.corpus.ngrams import Counting

# What a slide holds.
FEW_LINES = 15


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
