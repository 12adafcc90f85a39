"""A comparison's sections: which apply, each one's table, and why any is empty."""

from collections import defaultdict
from collections.abc import Sequence

from lmsql.analysis.comparison.cross_perplexity import COLUMNS, HeldOutModels
from lmsql.analysis.comparison.findings import Findings, warn_of_caveats
from lmsql.analysis.comparison.keyword_sections import KeywordSections
from lmsql.analysis.comparison.lookup import by_text
from lmsql.analysis.comparison.result import SECTIONS, Comparison
from lmsql.analysis.comparison.scripts import CommandLines, Scripts
from lmsql.analysis.comparison.themes import Themes
from lmsql.analysis.comparison.word_sections import SMALLEST_CHUNK, SMALLEST_WINDOW, WordSections
from lmsql.analysis.keywords import mention_merged
from lmsql.analysis.search.queries import Query
from lmsql.core.choices import Section, TokenSelection, Unit
from lmsql.core.errors import option
from lmsql.core.notices import notice
from lmsql.core.parameters import DataFrame
from lmsql.corpus.texts import Text, sentences_without
from lmsql.engine.relations import Relation
from lmsql.engine.session import known_frame

_KEYED = (Section.KEYWORDS, Section.KEY_PHRASES)
_SAMPLED = {
    *_KEYED,
    Section.FINDINGS,
    Section.SUMMARY,
    Section.SPEECH,
    Section.PHRASES,
    Section.THEMES,
}
_RANKED = (*_KEYED, Section.PHRASES, Section.NEXT_WORDS, Section.PERPLEXITY_GAP)
# Each text's phrases take a pass over its corpus. Past this in all, they must be asked for.
_MOST_TOKENS_FOR_PHRASES = 5_000_000


class Sections:
    """Each section's table, computed when it is first asked for."""

    def __init__(self, words: WordSections, models: HeldOutModels, lengths: Sequence[int]) -> None:
        self.session, self.words, self.models = words.session, words, models
        self.keys, self.themes = KeywordSections(words, lengths), Themes(words, models.seed)
        self._first = next(iter(words.texts.values()))
        self._tables: dict[str, DataFrame] = {}
        # The queries that gave each table's rows.
        self._answers: defaultdict[str, list[Relation]] = defaultdict(list)

    def comparison(self, section: Section | None, typed: CommandLines, grouping: str) -> Comparison:
        """The one section, or else all that apply."""
        words, wanted = self.words, [section] if section else list(filter(self._applies, Section))
        if words.given_after is not None:  # A bad history is refused before the work.
            words.history(self._first, words.selection)
        if section:
            self.session.explain(lambda: self._query(section))
        # The findings are shown first, but computed last, from the other sections.
        for name in wanted[1:]:
            self._table(name)
        tables = {name.value: self._table(name) for name in wanted}
        if Section.TRENDS in tables:
            _mention_absent(tables[Section.TRENDS], self._first, words.selection)
        skipped = {name: self._why_empty(name) for name in tables if tables[name].is_empty()}
        samples = words.samples.describe(list(words.texts)) if _SAMPLED & set(wanted) else ""
        unproven = [
            self._why_empty(name)
            for name in _KEYED
            if name in tables and not tables[name]["significant"].any()
        ]
        said = [samples, *unproven, *skipped.values(), *_missing_measures(words, wanted)]
        for reason in filter(None, dict.fromkeys(said)):
            notice(reason)
        if Section.KEYWORDS in self._tables:
            mention_merged(self.keys.sampled[0])
        if section in _RANKED and (top := words.top) and _is_truncated(tables[section], top):
            notice(f"Showing the top {top:,} of each list. {option('top', 0)} shows them all.")
        warn_of_caveats(words.texts, tables)
        scripts = Scripts(self.session, typed.additions(words.texts.values(), words.selection))
        return Comparison(
            tables,
            texts=list(words.texts),
            after=words.after,
            sql={name: scripts.of(self._answers[name]) for name in tables},
            skipped={name: typed.for_the_report(why) for name, why in skipped.items()},
            commands={name: typed.of_section(name) for name in tables},
            unit=words.selection.unit,
            grouping=grouping,
            samples=typed.for_the_report(samples),
        )

    def _applies(self, name: Section) -> bool:
        texts = self.words.texts.values()
        if name is Section.PARTS_OF_SPEECH:
            return not any(sentences_without(text, Unit.POS) for text in texts)
        if name is Section.PHRASES:
            is_long = sum(text.corpus.sizes.tokens for text in texts) > _MOST_TOKENS_FOR_PHRASES
            if is_long and self.keys.counts_words:
                notice(
                    f"The texts are long, so only {option('section', name)} lists their phrases."
                )
            return self.keys.counts_words and not is_long and not self._table(name).is_empty()
        if name is Section.SPEECH:
            has_quotes = all(text.tokenizer.has_plain_forms and not text.voice for text in texts)
            return has_quotes and bool(self._table(name)["speech_words"].sum())
        return name is not Section.TRENDS or bool(self.words.terms)

    def _table(self, name: str) -> DataFrame:
        if name not in self._tables:
            self._tables[name] = self._computed(name)
        return self._tables[name]

    def _computed(self, name: str) -> DataFrame:
        if name == Section.FINDINGS:
            speech = self._table(Section.SPEECH) if self._applies(Section.SPEECH) else None
            rows = [[each] for each in Findings(self._table, speech, self.keys).sentences()]
            return known_frame({"finding": "varchar"}, rows)
        if name == Section.KEYWORD_CONTEXTS:
            lists = map(self._table, (Section.KEYWORDS, Section.KEY_PHRASES))
            phrases = [word for each in lists for word in each["word"]]
            queries = shown = self.keys.contexts_of(phrases)
            if self.session.definitions:  # A search then reads arrays, which a script cannot.
                with self.session.duckdb.standing_alone():
                    shown = self.keys.contexts_of(phrases, realigns=False)
            self._answers[name] = list(shown.values())
            return by_text(self.session, queries)
        if name in COLUMNS and not self.models.is_possible:
            return known_frame(COLUMNS[name], [])
        query = self._query(name) or self._of_models(name)
        self._answers[name] = [query]
        return self.session.engine.frame(query)

    def _query(self, name: str) -> Relation | None:
        """The one query that gives a section, for those that have one."""
        if name == Section.FREQUENCIES:
            return self.words.frequencies(self._table(Section.KEYWORDS)["word"].to_list())
        owners = (
            each for each in (self.words, self.keys, self.themes) if hasattr(type(each), name)
        )
        return next((getattr(owner, name)() for owner in owners), None)

    def _of_models(self, name: str) -> Relation:
        if name == Section.CROSS_PERPLEXITY:
            return self.models.cross_perplexity()
        if name == Section.PERPLEXITY_GAP:
            return self.models.perplexity_gap(self.words.top)
        history = self.words.history(self._first, self.models.counting.selection)
        return self.models.next_word_accuracy(history)

    def _why_empty(self, name: str) -> str:
        if name in _KEYED:
            lengths = [1] if name == Section.KEYWORDS else self.keys.phrase_lengths
            return self.keys.why_none_is_significant(lengths)
        if name == Section.THEMES:
            return self.themes.why_empty()
        if name in COLUMNS and not self.models.is_possible:
            name = Section.CROSS_PERPLEXITY
        return SECTIONS[name].why_empty.format(after=self.words.after)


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
