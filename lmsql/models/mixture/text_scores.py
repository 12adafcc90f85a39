"""A mixture's probabilities for a text, from those that its models have given."""

from collections.abc import Sequence
from dataclasses import dataclass, replace

from lmsql.corpus.shift import Shift, shards_for
from lmsql.corpus.texts import Text
from lmsql.engine.relations import Relation, Source, relation
from lmsql.models.mixture.caches import caches_in_text, reach
from lmsql.models.mixture.model import members, sharers, weighted
from lmsql.models.ngram.estimates import Estimates
from lmsql.storage.entries import Model


@dataclass(frozen=True)
class MixedText:
    """`predictions` has the mixture's ids, and `scores` the scored rows of each of its models."""

    mixture: Model
    text: Text
    predictions: Source
    scores: Sequence[Source]

    @classmethod
    def of(cls, mixture: Model, text: Text, scores: Sequence[Source]) -> "MixedText":
        vocabulary = Estimates(text.session, mixture).vocabulary
        shift = Shift.of(text, mixture.reading, vocabulary, 1, mixture.boundaries)
        return cls(mixture, text, shift.rows(), scores)

    def whole(self) -> Relation:
        """One row per prediction, with a column for each component's probability."""
        return self._side_by_side(self.predictions, self.text.sentences)

    def blocks(self) -> list[Relation]:
        """The rows of `whole`, in runs of sentences that each fit in memory."""
        session, tokens = self.text.session, self.text.sizes.tokens
        count = shards_for(tokens)
        if count == 1 or session.explaining or session.is_distributed:
            return [self.whole()]
        assert isinstance(self.predictions, Relation)
        predictions = session.engine.gather([self.predictions], f"Reading {self.text.label}")
        runs = relation(
            "mixing/blocks", predictions=predictions, size=tokens // count + 1, reach=reach()
        )
        stored = replace(self, predictions=predictions)
        return [stored._block(**run) for run in session.engine.rows(runs)] or [self.whole()]

    def scored(self, components: Source) -> Relation:
        return weighted(self.mixture, components, "sentence", "position", "word", "matched")

    def _block(self, lead_in: int, opening: int, closing: int) -> Relation:
        def cut(rows: Source, start: int) -> Relation:
            return relation("mixing/block", rows=rows, opening=start, closing=closing)

        scores = [cut(rows, opening) for rows in self.scores]
        block = replace(self, predictions=cut(self.predictions, opening), scores=scores)
        return block._side_by_side(
            cut(self.predictions, lead_in), cut(self.text.sentences, lead_in)
        )

    def _side_by_side(self, read: Source, sentences: Source) -> Relation:
        """`read` is the predictions, and any before them that the caches hold."""
        rows = relation(
            "mixing/text_members",
            predictions=self.predictions,
            members=[
                {"rows": rows, "sharers": sharers(self.mixture, member)}
                for member, rows in zip(members(self.mixture), self.scores, strict=True)
            ],
        )
        return caches_in_text(self.mixture, rows, read, sentences)
