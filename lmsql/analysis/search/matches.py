"""The matches of a pattern in a text, as SQL."""

import math
from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import cached_property

from lmsql.analysis.search import patterns
from lmsql.analysis.search.compiler import USUAL_REACH, Compiled, in_sql
from lmsql.analysis.search.narrowing import branches, possible_runs
from lmsql.analysis.search.patterns import IS_MARK, Pattern, Test
from lmsql.core.choices import Unit
from lmsql.core.errors import LmsqlError, option
from lmsql.corpus.derived.excerpts import Excerpt, marks_of, places_of
from lmsql.corpus.layers.annotated import annotated, has_layer
from lmsql.corpus.texts import Text, Tokens, annotated_words
from lmsql.engine.base import Row
from lmsql.engine.relations import Relation, Source, Sql, relation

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

    @cached_property
    def excerpt(self) -> Excerpt:
        """All that the matches can lie in."""
        is_row = self.compiled.in_a_row(reads_all=False)
        # An expression reads a long sentence in stretches, and needs the token that ends each.
        whole_over = None if is_row else USUAL_REACH - 2
        return _narrowed(self.text, self.pattern, self.skips_marks, self.across, whole_over)

    def matches(self) -> Relation:
        """One row per match: sentence, opens, last_sentence and closes; with labels, `labelled`."""
        tokens = _tested(self.excerpt, self.compiled.tests)
        offsets = relation("analysis/search/offsets", sentences=self.excerpt.sentences)
        if self.across:
            tokens = relation("analysis/search/as_documents", tested=tokens, offsets=offsets)
        if conditions := self.compiled.in_a_row(reads_all=self.excerpt.is_whole):
            found = relation("analysis/search/in_a_row", tested=tokens, conditions=conditions)
        else:
            found = self._by_expression(tokens)
        if self.across:
            return relation("analysis/search/as_sentences", matches=found, offsets=offsets)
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
    def _sentences(self) -> Source:
        sentences = self.excerpt.sentences
        if not self.excerpt.is_whole:
            return sentences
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
        tokens = _tested(self.excerpt, compiled.tests)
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
        near = self.excerpt if not tokens.by_analysis else Excerpt.around(tokens, matches)
        return relation(
            "analysis/search/values",
            "valued",
            matches=matches,
            is_labelled=bool(self.compiled.labels),
            tokens=near.stream,
            spellings=tokens.spellings,
            skips_marks=self.skips_marks,
        )

    def tally(self, matches: Source | None = None) -> Row:
        matches, is_labelled = matches or self.matches(), bool(self.compiled.labels)
        rows = relation("analysis/search/tally", matches=matches, is_labelled=is_labelled)
        return self.text.session.engine.row(rows)


def _narrowed(
    text: Text,
    pattern: Pattern,
    skips_marks: bool = False,
    across: bool = False,
    whole_over: int | None = None,
) -> Excerpt:
    """The stretches of a text that a pattern may match, which is all of it if it has no places."""
    tokens, ways = text.tokens(), branches(pattern)
    # Steps are counted through both voices.
    plain = replace(text, voice=None).tokens()
    is_anchored = all(any(step.condition for step in steps) for steps in ways)
    if not (is_anchored and (places := places_of(plain))):
        return Excerpt(tokens)
    conditions = list(dict.fromkeys(e.condition for steps in ways for e in steps if e.condition))
    tests = list(dict.fromkeys(test for each in conditions for test in patterns.tests_in(each)))
    possible = text.session.duckdb.frame(
        relation(
            "analysis/search/possible_tokens",
            tested=_tested_forms(text, tests),
            conditions=[Sql(in_sql(each, tests)) for each in conditions],
        )
    )
    meeting = {
        condition: possible["token"].filter(possible[f"meets{k}"]).unique().sort().to_numpy()
        for k, condition in enumerate(conditions, 1)
    }
    runs = possible_runs(
        places, ways, meeting, marks_of(plain).to_numpy() if skips_marks else None, across
    )
    return Excerpt.of(tokens, places_of(tokens) if text.voice else places, runs, whole_over)


def _tested(excerpt: Excerpt, tests: Sequence[Test]) -> Relation:
    text, asked = excerpt.tokens.text, {test.attribute for test in tests}
    tokens, heads = excerpt.rows, None
    if _reads_layers(text, tests):
        tokens = relation(
            "corpus/layers/chosen",
            rows=annotated(text),
            voiced=None if excerpt.is_whole and not text.voice else excerpt.stream,
            subset=text.subset,
        )
    if asked & {"head_lemma", "head_pos"}:
        entire = Text.of(text.session, text.corpus)
        heads = annotated_words(
            entire if excerpt.is_whole else replace(entire, subset=excerpt.sentences)
        )
    return _with_tests(text, tests, excerpt.in_use(text.table("vocabulary")), tokens, heads, None)


def _tested_forms(text: Text, tests: Sequence[Test]) -> Relation:
    """One row per `token` and way that it was tagged. A test that those do not decide is null."""
    analyses = Tokens(text, Unit.WORD, True).analyses if _reads_layers(text, tests) else None
    return _with_tests(text, tests, text.table("vocabulary"), analyses, None, ("pos", "tag"))


def _reads_layers(text: Text, tests: Sequence[Test]) -> bool:
    return any(
        test.attribute in patterns.OF_THE_LAYERS
        or (test.attribute == "lemma" and has_layer(text, "lemma"))
        for test in tests
    )


def _with_tests(
    text: Text,
    tests: Sequence[Test],
    vocabulary: Source,
    tokens: Source | None,
    heads: Source | None,
    known: Sequence[str] | None,
) -> Relation:
    asked = {test.attribute for test in tests}
    return relation(
        "analysis/search/tested",
        tests=tests,
        of_the_form=(*patterns.OF_THE_FORM, IS_MARK.attribute),
        vocabulary=vocabulary,
        lemmas=text.table("lemmas") if asked & {"lemma", "stem"} else None,
        has_tagged_lemmas="lemma" in asked and has_layer(text, "lemma"),
        tokens=tokens,
        heads=heads,
        known=known,
    )
