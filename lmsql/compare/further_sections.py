"""The sections that only some comparisons have: speech, parts of speech, and chosen terms."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass

from lmsql.compare.trends.rates import Rates
from lmsql.compare.trends.samples import BINS, Samples
from lmsql.compare.trends.terms import terms_of
from lmsql.core.choices import Section
from lmsql.core.settings import Punctuation, Reading, Unit
from lmsql.corpus.layers.coverage import sentences_without
from lmsql.corpus.texts import Text
from lmsql.engine.relations import Relation, relation, stacked

FURTHER = (Section.SPEECH, Section.PARTS_OF_SPEECH, Section.TRENDS)


@dataclass(frozen=True)
class FurtherSections:
    texts: Mapping[str, Text]
    reading: Reading
    terms: Sequence[str]

    def may_apply(self, name: Section) -> bool:
        texts = self.texts.values()
        if name is Section.PARTS_OF_SPEECH:
            return not any(sentences_without(text, Unit.POS) for text in texts)
        if name is Section.TRENDS:
            return bool(self.terms)
        return all(text.tokenizer.has_plain_forms and not text.voice for text in texts)

    def speech(self) -> Relation:
        each = []
        for place, (name, text) in enumerate(self.texts.items()):
            tokens = text.tokens()
            running = relation(
                "trends/running",
                tokens=tokens.rows,
                spellings=tokens.spellings,
                punctuation=Punctuation.DROP,
            )
            each.append(
                relation(
                    "compare/speech", place=place, text=name, running=running, speech=tokens.speech
                )
            )
        return _in_order(each, "")

    def parts_of_speech(self) -> Relation:
        reading = Reading(Unit.POS, Punctuation.DROP)
        each = [
            relation(
                "compare/parts_of_speech",
                place=place,
                text=name,
                word_counts=text.word_counts(reading),
            )
            for place, (name, text) in enumerate(self.texts.items())
        ]
        return _in_order(each, ", count desc, pos")

    def trends(self) -> Relation:
        each = []
        for place, (name, text) in enumerate(self.texts.items()):
            terms = terms_of(text, self.terms, None, self.reading, cql=False)
            rates = Rates(Samples.for_intervals(text, self.reading, None, BINS), terms)
            each.append(relation("compare/of_text", place=place, text=name, rows=rates.table()))
        return relation(
            "compare/in_order", rows=stacked("of_texts", each), terms=self.terms, then_by=", period"
        )


def _in_order(each: Sequence[Relation], then_by: str) -> Relation:
    return relation("compare/in_order", rows=stacked("of_texts", each), terms=(), then_by=then_by)
