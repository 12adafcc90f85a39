"""A dictionary's categories, and their uses in a text. `measure` and `trends` both count them."""

import re
from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import cached_property

from lmsql.analysis.saved_lists import DICTIONARY, saved_list
from lmsql.analysis.search.patterns import literal
from lmsql.analysis.search.phrases import LONGEST_PHRASE, unbroken
from lmsql.core.choices import Punctuation, TokenSelection, Unit
from lmsql.core.errors import option, require
from lmsql.core.notices import some, warn
from lmsql.core.parameters import Location
from lmsql.corpus.query_tokens import typed_lists
from lmsql.corpus.texts import Text
from lmsql.engine.relations import Relation, Source, relation

MOST_CATEGORIES = 200
# Letters without case stand in for the wildcards, so that the tokenizer keeps them in their words.
_ANY, _ONE = "ǂ", "ǁ"
_WILDCARD = re.compile(f"[{_ANY}{_ONE}]")
_AS_LIKE = str.maketrans({_ANY: "%", _ONE: "_", "%": r"\%", "_": r"\_", "\\": r"\\"})
_PARTS = {
    **dict.fromkeys(["term", "entry", "step", "size"], "bigint"),
    **dict.fromkeys(["word", "opening", "pattern"], "varchar"),
    "takes_marks": "boolean",
    "weight": "double",
}


@dataclass(frozen=True)
class Entry:
    """A term of the category of that number, as the words that the text would have."""

    category: int
    words: Sequence[str]
    weight: float = 1.0

    @property
    def exactness(self) -> tuple[bool, int]:
        spelt = "".join(self.words)
        return not _WILDCARD.search(spelt), len(spelt.replace(_ANY, ""))


@dataclass(frozen=True)
class Dictionary:
    """In its relations, `term` is the number of a category."""

    text: Text
    selection: TokenSelection
    categories: Sequence[str] = ()
    entries: Sequence[Entry] = ()

    @classmethod
    def read(cls, text: Text, file: Location, selection: TokenSelection) -> "Dictionary":
        from lmsql.readers.tables.dictionaries import dictionary_of, read_dictionary

        rows = saved_list(text.session, file, DICTIONARY)
        categories, listed = (
            read_dictionary(file) if rows is None else dictionary_of(str(file), rows)
        )
        require(
            len(categories) <= MOST_CATEGORIES,
            f"A dictionary has up to {MOST_CATEGORIES} categories, and {file} has "
            f"{len(categories):,}. Check which column is the category.",
        )
        terms = list(dict.fromkeys(term for _, term, _ in listed))
        words = dict(zip(terms, _words_of(terms, text, selection), strict=True))
        if unused := [term for term in terms if not 0 < len(words[term]) <= LONGEST_PHRASE]:
            warn(f"Left out of {file}, with no word or over {LONGEST_PHRASE}: {some(unused)}.")
        entries = [
            Entry(category, words[term], weight)
            for category, term, weight in listed
            if 0 < len(words[term]) <= LONGEST_PHRASE
        ]
        require(bool(entries), f"No term of {file} has a word to look for.")
        return cls(text, selection, categories, entries)

    @property
    def is_weighted(self) -> bool:
        return any(entry.weight != 1 for entry in self.entries)

    def uses(self) -> Relation:
        """One row per use: term, sentence, position and weight."""
        tokens = self.text.tokens(self.selection.unit)
        return relation(
            "analysis/dictionaries/uses",
            "category_uses",
            parts=self._parts,
            fitting=self._fitting,
            tokens=tokens.rows,
            spellings=tokens.spellings,
            token_counts=tokens.counts if self._has_phrases else None,
            has_phrases=self._has_phrases,
            skips_marks=self.selection.punctuation is Punctuation.DROP,
        )

    def by_document(self) -> Relation:
        """As `in_documents`. Single words are read from the documents' counts."""
        if self._has_phrases:
            return in_documents(self.text, self.uses())
        counts = self.text.tokens(self.selection.unit).by_document
        return relation(
            "analysis/dictionaries/by_document",
            parts=self._parts,
            fitting=self._fitting,
            counts=counts,
        )

    def pattern(self, category: int) -> str | None:
        """In the query language, what matches each of the category's uses once.

        It has no test for a mark, so None if a wildcard could stand for one.
        """
        terms = [entry.words for entry in self.entries if entry.category == category]
        wild = (word for term in terms for word in term if _WILDCARD.search(word))
        if not terms or not all(any(map(str.isalnum, _WILDCARD.sub("", each))) for each in wild):
            return None
        singles = [term[0] for term in terms if len(term) == 1]
        phrases = [" ".join(self._token([word]) for word in term) for term in terms if term[1:]]
        return " | ".join([self._token(singles)] * bool(singles) + phrases)

    def _token(self, words: Sequence[str]) -> str:
        def either(some: Sequence[str]) -> str:
            regex = "|".join(map(literal, some)).replace('"', r"\"")
            return regex.replace(_ANY, ".*").replace(_ONE, ".")

        unit, wild = self.selection.unit, [*filter(_WILDCARD.search, words)]
        as_written = f' | word="{either(wild)}"' * bool(wild and unit.is_derived)
        return f'[{unit}="{either(words)}"{as_written}]'

    @property
    def _has_phrases(self) -> bool:
        return any(len(entry.words) > 1 for entry in self.entries)

    @cached_property
    def _parts(self) -> Source:
        """One row per word of an entry. The most exact entries have the lowest numbers."""
        keeps_marks, rows = self.selection.punctuation is Punctuation.KEEP, []
        ranked = sorted(self.entries, key=lambda entry: entry.exactness, reverse=True)
        for number, entry in enumerate(ranked):
            for step, word in enumerate(entry.words):
                opening, *wild = _WILDCARD.split(word)
                pattern = word.translate(_AS_LIKE) if wild else None
                place = entry.category, number, step, len(entry.words)
                rows.append([*place, word, opening, pattern, keeps_marks, entry.weight])
        return self.text.session.table_of("terms", _PARTS, rows)

    @cached_property
    def _fitting(self) -> Source:
        fitting = relation(
            "analysis/dictionaries/fitting",
            parts=self._parts,
            spellings=self.text.spellings(self.selection.unit),
            has_wildcards=not all(entry.exactness[0] for entry in self.entries),
            is_derived=self.selection.unit.is_derived,
        )
        return self.text.session.reused(fitting)


def in_documents(text: Text, uses: Source) -> Relation:
    """One row per term and document: `uses`, and the `total` and `squares` of weights."""
    return relation("analysis/dictionaries/in_documents", uses=uses, outline=text.outline)


def _words_of(terms: Sequence[str], text: Text, selection: TokenSelection) -> list[list[str]]:
    marked = [_with_stand_ins(term) for term in terms]
    require(
        text.tokenizer.has_plain_forms or marked == terms,
        f"'{text.label}' is tokenized into subwords, so * and ? cannot stand for part of a word. "
        f"Add the text with {option('tokenizer', 'words')}.",
    )
    wholes = parts = typed_lists(marked, text.tokenizer, unbroken(selection))
    if selection.unit.is_derived:  # Part of a word has no lemma or stem.
        parts = typed_lists(marked, text.tokenizer, unbroken(replace(selection, unit=Unit.WORD)))
    return [
        [
            part if _WILDCARD.search(part) else whole
            for whole, part in zip(*pair, strict=True)
            if whole and part
        ]
        for pair in zip(wholes, parts, strict=True)
    ]


def _with_stand_ins(term: str) -> str:
    """In an emoticon such as :* the marks are themselves, and so is a ? that is in no word."""
    if term.strip("* ") and not any(map(str.isalnum, term)):
        return term
    return re.sub(r"(?<=\w)\?+|\?+(?=\w)", lambda run: _ONE * len(run[0]), term.replace("*", _ANY))
