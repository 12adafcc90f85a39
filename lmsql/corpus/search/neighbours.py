"""Each word of a text beside the words around it."""

from dataclasses import dataclass
from functools import cached_property

from lmsql.core.settings import Reading
from lmsql.corpus.texts import Text
from lmsql.corpus.tokens import Tokens
from lmsql.engine.relations import Relation, relation


@dataclass(frozen=True)
class Neighbours:
    text: Text
    reading: Reading
    by_pos: bool = False

    @cached_property
    def alphabet(self) -> Relation:
        return relation("neighbours/alphabet", spellings=self._tokens.spellings, by_pos=self.by_pos)

    def rows(self, back: int, ahead: int) -> Relation:
        """A new relation for each use, so that it streams: a shared one is held in memory."""
        return relation(
            "neighbours/neighbours",
            alphabet=self.alphabet,
            tokens=self._tokens.stream,
            selection=self.text.selection,
            punctuation=self.reading.punctuation,
            back=back,
            ahead=ahead,
        )

    @cached_property
    def _tokens(self) -> Tokens:
        return self.text.tokens(self.reading.unit, with_pos=self.by_pos)
