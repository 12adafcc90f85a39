"""A model that has an index. It asks the index where it can, and else the SQL that built it."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import TYPE_CHECKING

from lmsql.core.notices import warn
from lmsql.corpus.texts import Text
from lmsql.engine.relations import Relation, Source, relation
from lmsql.models.histories import Item
from lmsql.models.interface import Contexts, Followers, LanguageModel
from lmsql.models.ngram.estimates import Estimates
from lmsql.models.ngram.merging import Weighted

if TYPE_CHECKING:
    from lmsql.models.index.lookup import Lookup


@dataclass(frozen=True, eq=False)
class IndexedModel(LanguageModel):
    in_sql: LanguageModel

    @cached_property
    def _opened(self) -> Lookup | None:
        from lmsql.models.index.opening import open_lookup

        if self.session.store.has_all(self.entry.index_files()):
            return open_lookup(self.session.store.root, self.name, self.entry)
        warn(f"The index of '{self.name}' is damaged, so it is not used. `lmsql index` mends it.")
        return None

    @property
    def _lookup(self) -> Lookup | None:
        return self._opened if self.session.engine.takes_local_rows else None

    def scores(self, text: Text) -> Source:
        if lookup := self._lookup:
            from lmsql.models.index.answers import text_scores

            return text_scores(self, lookup, text)
        return self.in_sql.scores(text)

    def after(self, contexts: Contexts, *, counts: bool = False) -> Relation:
        if not counts and (lookup := self._lookup):
            from lmsql.models.index.answers import distributions

            return relation("common/stored", files=distributions(self.session, lookup, contexts))
        return self.in_sql.after(contexts, counts=counts)

    def followers(self, temperature: float) -> Followers | None:
        if (in_sql := self.in_sql.followers(temperature)) and (lookup := self._lookup):
            from lmsql.models.index.answers import IndexedFollowers

            return IndexedFollowers(lookup, temperature)
        return in_sql

    @property
    def is_probability(self) -> bool:
        return self.in_sql.is_probability

    @property
    def remedy_for_zeros(self) -> str:
        return self.in_sql.remedy_for_zeros

    def explain(self, history: Sequence[Item], outcome: Item, word: str) -> Relation:
        return self.in_sql.explain(history, outcome, word)

    def ngram_estimates(self, *, in_one_query: bool = False) -> Estimates:
        return self.in_sql.ngram_estimates(in_one_query=in_one_query)

    def weighted_ngrams(self) -> list[Weighted]:
        return self.in_sql.weighted_ngrams()

    def sentences_seen(self, text: Text) -> int:
        return self.in_sql.sentences_seen(text)

    def guesses(self, text: Text) -> Source | None:
        return self.in_sql.guesses(text)
