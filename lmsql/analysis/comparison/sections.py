"""The `compare` command."""

from collections import defaultdict
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property

from lmsql.analysis.comparison.cross_perplexity import COLUMNS, HeldOutModels
from lmsql.analysis.comparison.findings import findings
from lmsql.analysis.comparison.result import SECTIONS
from lmsql.analysis.comparison.word_sections import (
    PHRASE_LENGTHS,
    SMALLEST_CHUNK,
    SMALLEST_WINDOW,
    KeywordSections,
    WordSections,
    by_text,
)
from lmsql.analysis.search.queries import Query
from lmsql.analysis.trends.periods import BINS, Samples
from lmsql.analysis.trends.rates import Rates, terms_of
from lmsql.core.choices import Punctuation, Section, TokenSelection, Unit
from lmsql.core.errors import option
from lmsql.core.notices import notice
from lmsql.core.parameters import DataFrame
from lmsql.corpus.ngrams import opening_words
from lmsql.corpus.texts import Text, sentences_without
from lmsql.engine.relations import Relation, relation, stacked
from lmsql.engine.session import known_frame

FURTHER = (Section.SPEECH, Section.PARTS_OF_SPEECH, Section.TRENDS)

_RANKED = (Section.KEYWORDS, Section.KEY_PHRASES, Section.NEXT_WORDS, Section.PERPLEXITY_GAP)


@dataclass(frozen=True)
class FurtherSections:
    texts: Mapping[str, Text]
    selection: TokenSelection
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
                "analysis/trends/running",
                tokens=tokens.rows,
                spellings=tokens.spellings,
                punctuation=Punctuation.DROP,
            )
            each.append(
                relation(
                    "analysis/comparison/speech",
                    place=place,
                    text=name,
                    running=running,
                    speech=tokens.speech,
                )
            )
        return _in_order(each, "")

    def parts_of_speech(self) -> Relation:
        selection = TokenSelection(Unit.POS, Punctuation.DROP)
        each = [
            relation(
                "analysis/comparison/parts_of_speech",
                place=place,
                text=name,
                word_counts=text.word_counts(selection),
            )
            for place, (name, text) in enumerate(self.texts.items())
        ]
        return _in_order(each, ", count desc, pos")

    def trends(self) -> Relation:
        each = []
        for place, (name, text) in enumerate(self.texts.items()):
            terms = terms_of(text, self.terms, None, self.selection, cql=False)
            rates = Rates(Samples.for_intervals(text, self.selection, None, BINS), terms)
            each.append(
                relation("analysis/comparison/of_text", place=place, text=name, rows=rates.table())
            )
        return relation(
            "analysis/comparison/in_order",
            rows=stacked("of_texts", each),
            terms=self.terms,
            then_by=", period",
        )


def _in_order(each: Sequence[Relation], then_by: str) -> Relation:
    return relation(
        "analysis/comparison/in_order", rows=stacked("of_texts", each), terms=(), then_by=then_by
    )


def section_tables(
    work: "Sections", wanted: Sequence[Section]
) -> tuple[dict[str, DataFrame], dict[str, str]]:
    """Of all the sections those that apply, or else the one wanted; and why any is empty."""
    words, first = work.words, next(iter(work.words.texts.values()))
    section = wanted[0] if len(wanted) == 1 else None
    if not section:
        wanted = [name for name in wanted if name not in FURTHER or work.applies(name)]
    if work.given_after is not None:
        opening_words(work.given_after, first, words.selection)
    if section:
        work.session.explain(lambda: work.query(section))
    # The findings are shown first, but computed last, from the other sections.
    for name in wanted[1:]:
        work.table(name)
    tables = {name.value: work.table(name) for name in wanted}
    if Section.TRENDS in tables:
        _mention_absent(tables[Section.TRENDS], first, words.selection)
    skipped = {name: work.why_empty(name) for name, table in tables.items() if table.is_empty()}
    for reason in dict.fromkeys([*skipped.values(), *_missing_measures(words, wanted)]):
        notice(reason)
    if section in _RANKED and words.top and _is_truncated(tables[section], words.top):
        notice(f"Showing the top {words.top:,} of each list. {option('top', 0)} shows them all.")
    return tables, skipped


class Sections:
    """Each section's table, computed when it is first asked for."""

    def __init__(
        self,
        words: WordSections,
        models: HeldOutModels,
        further: FurtherSections,
        after: str | None,
    ) -> None:
        self.session, self.words, self.models = words.session, words, models
        self.further, self.given_after = further, after
        self.keywords = KeywordSections(
            words.session, words.texts, words.selection, words.top, words.stopwords
        )
        self.tables: dict[str, DataFrame] = {}
        # The queries that gave each table's rows.
        self.answers: defaultdict[str, list[Relation]] = defaultdict(list)

    @cached_property
    def after(self) -> str:
        return self.words.usual_history() if self.given_after is None else self.given_after

    def applies(self, name: Section) -> bool:
        """Texts in which nobody speaks get no section on speech."""
        if not self.further.may_apply(name):
            return False
        return name is not Section.SPEECH or bool(self.table(name)["speech_words"].sum())

    def table(self, name: str) -> DataFrame:
        if name not in self.tables:
            self.tables[name] = self._computed(name)
        return self.tables[name]

    def query(self, name: str) -> Relation | None:
        """The one query that gives a section, for those that have one."""
        words = self.words
        queries: dict[str, Callable[[], Relation]] = {
            Section.SUMMARY: words.summary,
            Section.SENTENCE_LENGTHS: words.sentence_lengths,
            Section.RANK_FREQUENCY: words.rank_frequency,
            Section.VOCABULARY_GROWTH: words.vocabulary_growth,
            Section.FREQUENCIES: lambda: words.frequencies(
                self.table(Section.KEYWORDS)["word"].to_list()
            ),
            Section.KEYWORDS: lambda: self.keywords.keywords_query,
            Section.KEY_PHRASES: lambda: self.keywords.key_phrases_query,
            Section.KEYWORD_POSITIONS: lambda: self.keywords.keyword_positions_query,
            Section.NEXT_WORDS: lambda: words.next_words(self.given_after, self.after),
            Section.DISTANCES: words.distances,
            Section.TYPICAL_SENTENCES: words.typical_sentences,
            Section.SPEECH: self.further.speech,
            Section.PARTS_OF_SPEECH: self.further.parts_of_speech,
            Section.TRENDS: self.further.trends,
        }
        return queries[name]() if name in queries else None

    def why_empty(self, name: str) -> str:
        if name in (Section.KEYWORDS, Section.KEY_PHRASES):
            return self.keywords.why_empty([1] if name == Section.KEYWORDS else PHRASE_LENGTHS)
        if name in COLUMNS and not self.models.is_possible:
            name = Section.CROSS_PERPLEXITY
        return SECTIONS[name].why_empty.format(after=self.after)

    def _computed(self, name: str) -> DataFrame:
        if name == Section.FINDINGS:
            speech = self.table(Section.SPEECH) if self.applies(Section.SPEECH) else None
            rows = [[each] for each in findings(self.table, self.after, speech)]
            return known_frame({"finding": "varchar"}, rows)
        if name == Section.KEYWORD_CONTEXTS:
            lists = map(self.table, (Section.KEYWORDS, Section.KEY_PHRASES))
            queries = self.keywords.keyword_contexts([x for each in lists for x in each["word"]])
            self.answers[name] = list(queries.values())
            return by_text(self.session, queries)
        if name in COLUMNS and not self.models.is_possible:
            return known_frame(COLUMNS[name], [])
        query = self.query(name) or self._of_models(name)
        self.answers[name] = [query]
        return self.session.engine.frame(query)

    def _of_models(self, name: str) -> Relation:
        if name == Section.CROSS_PERPLEXITY:
            return self.models.cross_perplexity()
        if name == Section.PERPLEXITY_GAP:
            return self.models.perplexity_gap(self.words.top)
        if self.given_after is None:
            return self.models.next_word_accuracy([self.after])
        first = next(iter(self.words.texts.values()))
        history = opening_words(self.given_after, first, self.models.counting.selection)
        return self.models.next_word_accuracy(history)


def _mention_absent(trends: DataFrame, first: Text, selection: TokenSelection) -> None:
    for own in trends.partition_by("term", maintain_order=True):
        if not own["count"].sum():
            Query.of(first, own["term"][0], selection, cql=False).report()


def _is_truncated(lists: DataFrame, top: int) -> bool:
    owners = ["text"] if "text" in lists.columns else ["trained_on", "tested_on"]
    return top in lists.group_by(owners).len()["len"]


def _missing_measures(words: WordSections, wanted: Sequence[Section]) -> list[str]:
    missing = []
    if Section.SUMMARY in wanted and words.window is None:
        missing.append(f"Diversity needs {SMALLEST_WINDOW} words or more in each text.")
    if Section.DISTANCES in wanted and words.chunk is None:
        missing.append(f"Burrows's Delta needs {2 * SMALLEST_CHUNK} words or more in each text.")
    return missing
