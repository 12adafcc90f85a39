"""The matches of a pattern in a text, as SQL."""

import math
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property

from lmsql.analysis.search import patterns
from lmsql.analysis.search.compiler import USUAL_REACH, Compiled
from lmsql.analysis.search.patterns import IS_MARK, Pattern, Test
from lmsql.core.choices import Unit
from lmsql.core.errors import LmsqlError, option
from lmsql.corpus.texts import Text, annotated, annotated_words, has_layer, in_text
from lmsql.engine.base import Row
from lmsql.engine.relations import Relation, Source, relation

# Reading a token's place in a string takes as long as the string, so none may be very long.
STRETCH = 1000
# The work for each token grows with the longest match.
LONGEST_MATCH = 2000


@dataclass(frozen=True)
class Search:
    text: Text
    pattern: Pattern
    skips_marks: bool = False
    # Whether a match may run over the end of a sentence, within its document.
    across: bool = False

    @cached_property
    def compiled(self) -> Compiled:
        has_gaps = self.across or self.text.voice is not None
        return Compiled(self.pattern, skips_marks=self.skips_marks, has_gaps=has_gaps)

    def matches(self) -> Relation:
        """One row per match: sentence, opens, last_sentence and closes; with labels, `labelled`."""
        compiled, tokens = self.compiled, tested(self.text, self.compiled.tests)
        places = relation("analysis/search/places", sentences=self.text.table("sentences"))
        if self.across:
            tokens = relation("analysis/search/as_documents", tested=tokens, places=places)
        if compiled.in_a_row:
            found = relation(
                "analysis/search/in_a_row", tested=tokens, conditions=compiled.in_a_row
            )
        else:
            found = self._by_expression(tokens)
        if self.across:
            return relation("analysis/search/as_sentences", matches=found, places=places)
        return relation("analysis/search/in_one_sentence", matches=found)

    def _by_expression(self, tokens: Relation) -> Relation:
        compiled, reach = self.compiled, self._reach
        size = STRETCH * max(math.ceil(reach / USUAL_REACH), 1)
        shared = {"compiled": compiled, "size": size, "reach": reach}
        sentences = compiled.has_end and self._sentences
        encoded = relation("analysis/search/encoded", tested=tokens, sentences=sentences, **shared)
        found = relation("analysis/search/matches", "pattern_matches", encoded=encoded, **shared)
        if compiled.varies:
            found = relation("analysis/search/outermost", spans=found, within="sentence")
        if compiled.labels:
            found = relation("analysis/search/labelled", matches=found, compiled=compiled)
        return found

    @property
    def _sentences(self) -> Relation:
        sentences = self.text.table("sentences")
        return relation("corpus/text_sentences", sentences=sentences, subset=self.text.subset)

    @cached_property
    def _reach(self) -> int:
        """A number of tokens and edges that no match exceeds."""
        compiled, engine = self.compiled, self.text.session.duckdb
        if not compiled.is_unbounded:
            return compiled.reach
        long = relation(
            "analysis/search/long_sentences", sentences=self._sentences, usual=USUAL_REACH - 2
        )
        if not engine.row(relation("engine/row_count", rows=long))["row_count"]:
            return USUAL_REACH
        tokens = tested(self.text, compiled.tests)
        longest = relation(
            "analysis/search/longest", tested=tokens, sentences=long, **compiled.bounds
        )
        worst = engine.row(longest)
        if worst["length"] > LONGEST_MATCH:
            raise LmsqlError(
                f"Sentence {worst['sentence']:,} of '{self.text.label}' has {worst['tokens']:,} "
                f"tokens, and a match in it could run past the limit of {LONGEST_MATCH:,}. Bound "
                "the repetition, as in []{0,20}, or add the text with "
                f"{option('segment', 'line')}."
            )
        return max(int(worst["length"]) + 2, USUAL_REACH)

    def values(self, unit: Unit, matches: Source) -> Relation:
        """The matches with a column `value`: their words, or those that the labels name."""
        tokens = self.text.tokens(unit)
        return relation(
            "analysis/search/values",
            "valued",
            matches=matches,
            is_labelled=bool(self.compiled.labels),
            tokens=tokens.stream,
            spellings=tokens.spellings,
            skips_marks=self.skips_marks,
        )

    def tally(self, matches: Source | None = None) -> Row:
        matches, is_labelled = matches or self.matches(), bool(self.compiled.labels)
        rows = relation("analysis/search/tally", matches=matches, is_labelled=is_labelled)
        return self.text.session.engine.row(rows)


def tested(text: Text, tests: Sequence[Test]) -> Relation:
    """One row per token: `sentence`, `position`, and whether it passes each test."""
    asked = {test.attribute for test in tests}
    has_tagged_lemmas = "lemma" in asked and has_layer(text, "lemma")
    needs_layers = has_tagged_lemmas or asked & set(patterns.OF_THE_LAYERS)
    needs_heads = asked & {"head_lemma", "head_pos"}
    return relation(
        "analysis/search/tested",
        tests=tests,
        of_the_form=(*patterns.OF_THE_FORM, IS_MARK.attribute),
        vocabulary=text.table("vocabulary"),
        lemmas=text.table("lemmas") if asked & {"lemma", "stem"} else None,
        has_tagged_lemmas=has_tagged_lemmas,
        tokens=in_text(text, annotated(text)) if needs_layers else text.tokens().rows,
        heads=annotated_words(Text.of(text.session, text.corpus)) if needs_heads else None,
    )
