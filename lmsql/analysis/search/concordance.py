"""Concordances: matches in order, quoted in their context as it was written.

Tokens have no character offsets, so a match's characters are found by counting letters.
"""

import unicodedata
from collections.abc import Iterator, Sequence
from dataclasses import replace
from difflib import SequenceMatcher
from itertools import groupby

from lmsql.analysis.search.matches import Search
from lmsql.analysis.search.patterns import Series, Test, Token
from lmsql.analysis.search.phrases import unbroken
from lmsql.core.choices import Punctuation, Sort, TokenSelection
from lmsql.core.errors import DamageError, LmsqlError, UsageError
from lmsql.corpus.citations import chapters, sentence_citations
from lmsql.corpus.derived.excerpts import WHOLE_SENTENCE, Excerpt
from lmsql.corpus.derived.windows import neighbours
from lmsql.corpus.document_columns import require_column, sort_values
from lmsql.corpus.texts import Text
from lmsql.engine.base import Row
from lmsql.engine.relations import Relation, Source, identifier, relation, stacked, values
from lmsql.tokenize.spaces import BLANK, WHITE_SPACE

Span = tuple[int, int]
_OWN_COLUMNS = ("before", "match", "after", "citation")
_EDGE_COLUMNS = {"line": "bigint", "is_start": "boolean", "edge": "bigint"}

WIDTH, TOP = 60, 50
SORT_WORDS = 3
_READING_ORDER = "sentence, opens, closes"


def quoted_lines(
    text: Text,
    shown: Relation,
    width: int,
    *,
    has_value: bool = False,
    columns: Sequence[str] = (),
    across: bool = False,
    among: Source | None = None,
    by_label: bool = False,
    search: Search | None = None,
    realigns: bool = True,
) -> Relation:
    """One row per match in `shown`, with some `columns` of its document, and its citation.

    With `among`, all the matches, a row also has its `line` and their number. With the `search`
    that found them, it has what fills each of the pattern's labels.
    """
    # Room for the indentation that a line break's space replaces.
    reach = width and 4 * width + 200
    matches = text.session.reused(shown)
    spans, quoted = written_spans(text, matches, realigns=realigns)
    if across:
        sentences = text.table("sentences")
        spans = relation("analysis/search/passages", spans=spans, sentences=sentences, reach=reach)
    own = _OWN_COLUMNS + ("line", "matches") * (among is not None) + ("label",) * by_label
    added = [
        (identifier(name), identifier(f"meta_{name}" if name in own else name))
        for name in dict.fromkeys(columns)
        if name not in ("document", "chapter")
    ]
    names = [label.name for label in search.compiled.labels] if search else []
    taken = {name.lower() for name in (*own, *columns, "document", "chapter", "sentence")}
    labels = []
    for name in dict.fromkeys(names):
        column = name
        while column.lower() in taken:
            column = f"label_{column}"
        taken.add(column.lower())
        labels.append((name, identifier(column)))
    return relation(
        "analysis/search/lines",
        spans=spans,
        quoted=quoted,
        documents=text.documents(with_text="text" in columns) if added else chapters(text),
        citations=sentence_citations(text, quoted),
        columns=added,
        width=width,
        reach=reach,
        has_value=has_value,
        among=among,
        by_label=by_label,
        labels=labels,
        label_spans=_label_spans(search, matches, names) if search and names else None,
    )


def _label_spans(search: Search, shown: Source, names: Sequence[str]) -> Relation:
    tokens = search.excerpt.tokens
    parts = relation(
        "analysis/search/label_spans",
        shown=shown,
        names=values("names", {"number": "integer", "name": "varchar"}, enumerate(names, 1)),
        tokens=search.excerpt.stream,
        marks=search.skips_marks and relation("corpus/windows/marks", spellings=tokens.spellings),
    )
    return written_spans(search.text, parts)[0]


def written_spans(text: Text, shown: Source, *, realigns: bool = True) -> tuple[Relation, Source]:
    """Each match's characters in its sentence, and those sentences.

    Unless it `realigns`, nothing runs, and a sentence whose tokens have other letters than its text
    is quoted by its tokens. Subwords are always realigned, since their forms are no quotation.
    """
    session, tokenizer = text.session, text.tokenizer
    spacing = {
        "space_token": tokenizer.space_token,
        "phrases": bool(tokenizer.phrases),
        "blank": _any_of(tokenizer.separators) + "+",
    }
    matches = session.reused(shown) if isinstance(shown, Relation) else shown
    near = Excerpt.around(replace(text, voice=None).tokens(), matches, WHOLE_SENTENCE)
    sentences = near.written()
    sides = relation("analysis/search/match_sides", shown=matches)
    if not tokenizer.has_plain_forms:
        return _by_tokenizer(text, matches, sides, sentences)
    letters = session.reused(
        relation(
            "analysis/search/token_letters",
            tokens=near.stream,
            vocabulary=near.in_use(text.table("vocabulary")),
            sides=sides,
            **spacing,
        )
    )
    quoted = session.reused(
        relation("analysis/search/quoted", token_letters=letters, sentences=sentences, **spacing)
    )
    sources = {"sides": sides, "token_letters": letters, "quoted": quoted}
    chunk = f"{_any_of(WHITE_SPACE)}*{_any_of(WHITE_SPACE, negated=True)}*"
    spans = relation(
        "analysis/search/spans",
        shown=matches,
        quoted=quoted,
        edges=relation("analysis/search/edges", None, chunk=chunk, **sources, **spacing),
        realigned=realigns
        and _realigned(text, relation("analysis/search/differing_sentences", **sources)),
    )
    return spans, quoted


def _by_tokenizer(
    text: Text, matches: Source, sides: Source, sentences: Source
) -> tuple[Relation, Source]:
    """As `written_spans`, where only the tokenizer knows which characters a token stands for."""
    session = text.session
    quoted = relation("analysis/search/as_written", sentences=sentences, sides=sides)
    shown = session.engine.rows(
        relation("analysis/search/sides_by_sentence", quoted=quoted, sides=sides)
    )
    found = text.tokenizer.spans([sentence["text"] for sentence in shown])
    rows = [
        [*edge, sentence["sentence"]]
        for sentence, spans in zip(shown, found, strict=True)
        for edge in _edges(sentence["sides"], spans)
    ]
    edges = session.table_of("edges", {**_EDGE_COLUMNS, "sentence": "bigint"}, rows)
    spans = relation(
        "analysis/search/spans", shown=matches, quoted=quoted, edges=edges, realigned=None
    )
    return spans, quoted


def _edges(sides: Sequence[Row], spans: Sequence[Span]) -> Iterator[list[object]]:
    for side in sides:
        start, end = spans[side["position"] - 1]
        yield [side["line"], side["is_start"], start if side["is_start"] else end]


def _any_of(characters: str, *, negated: bool = False) -> str:
    """A character class for RE2, escaped so that the SQL holds nothing invisible."""
    return "[" + "^" * negated + "".join(rf"\x{{{ord(each):x}}}" for each in characters) + "]"


def _realigned(text: Text, differing: Relation) -> Source | None:
    """The edges of matches in sentences whose tokens have other letters than their text."""
    rows = [
        edge
        for sentence in text.session.engine.rows(differing)
        for edge in _edges(sentence["sides"], _token_spans(sentence["original"], sentence["forms"]))
    ]
    return values("realigned", _EDGE_COLUMNS, rows) if rows else None


def _token_spans(written: str, forms: Sequence[str]) -> list[Span]:
    """Each token's span in the text. One whose letters differ gets the text that it replaced."""
    places = list(_pieces(written))
    theirs = [_key(written[start:end]) for start, end in places]
    owned = [(at, _key(form[a:b])) for at, form in enumerate(forms) for a, b in _pieces(form)]
    ours = [key for _, key in owned]
    found: dict[int, Span] = {}
    for kind, a, b, c, d in SequenceMatcher(None, ours, theirs, autojunk=False).get_opcodes():
        for at in range(a, b):
            token = owned[at][0]
            if c < d:
                first, last = (c + at - a,) * 2 if kind == "equal" else (c, d - 1)
                found[token] = (found.get(token, places[first])[0], places[last][1])
    spans: list[Span] = []
    for token in range(len(forms)):
        spans.append(found.get(token, spans[-1] if spans else (0, 0)))
    return spans


def _pieces(text: str) -> Iterator[Span]:
    """Runs of letters, and single marks."""
    start = 0
    for is_word, run in groupby(text, lambda each: unicodedata.category(each)[0] in "LNM"):
        end = start + len(list(run))
        if is_word:
            yield start, end
        else:
            yield from ((at, at + 1) for at in range(start, end) if text[at] not in BLANK)
        start = end


def _key(piece: str) -> str:
    return unicodedata.normalize("NFC", piece).casefold()


def with_sort_keys(
    search: Search, matches: Source, sort: str, selection: TokenSelection
) -> tuple[Source, str]:
    """The matches with keys to sort by, and their order."""
    text = search.text
    if sort == Sort.POSITION:
        return matches, _READING_ORDER
    if sort in list(Sort):
        is_left = sort == Sort.LEFT
        reach = (SORT_WORDS, 0) if is_left else (0, SORT_WORDS)
        marks = unbroken(selection).punctuation
        margin = WHOLE_SENTENCE if marks is Punctuation.DROP else SORT_WORDS
        near = Excerpt.around(text.tokens(selection.unit), matches, margin)
        sources = {
            "matches": matches,
            "neighbours": neighbours(near, marks, *reach),
            "spellings": near.spellings,
        }
        keyed = relation(
            "analysis/search/sorted_by_words", is_left=is_left, n=SORT_WORDS, **sources
        )
    else:
        try:
            column = require_column(text, sort, tuple(Sort))
        except DamageError:
            raise
        except LmsqlError as error:
            raise UsageError(error.message) from None
        keyed = relation(
            "analysis/search/sorted_by_column",
            matches=matches,
            sentences=search.excerpt.sentences,
            values=sort_values(text, column),
        )
    return keyed, f"sort_key nulls last, {_READING_ORDER}"


def in_lines(
    matches: Source, order_by: str = _READING_ORDER, skip: int = 0, kept: Sequence[str] = ()
) -> Relation:
    """The matches, numbered by their `line` in a concordance, with the columns that are `kept`."""
    return relation(
        "analysis/search/numbered_matches", matches=matches, order_by=order_by, skip=skip, kept=kept
    )


def contexts(
    text: Text,
    phrases: Sequence[Sequence[str]],
    selection: TokenSelection,
    most: int,
    realigns: bool = True,
) -> Relation:
    """Up to `most` uses of each phrase, spread through the text. Its words are taken literally."""
    distinct = list(dict.fromkeys(map(tuple, phrases))) or [("",)]
    by_length = [
        _uses(text, [phrase for phrase in distinct if len(phrase) == length], selection)
        for length in sorted(set(map(len, distinct)))
    ]
    listed = [[number, " ".join(phrase)] for number, phrase in enumerate(distinct, 1)]
    numbered = values("phrases", {"phrase": "integer", "value": "varchar"}, listed)
    return spread_lines(text, stacked("uses", by_length), numbered, most, realigns)


def spread_lines(
    text: Text, matches: Source, phrases: Source, most: int, realigns: bool = True
) -> Relation:
    """Up to `most` of the matches of each `value` in `phrases`, with the `count` of them all."""
    shown = relation("analysis/search/spread_matches", matches=matches, phrases=phrases, most=most)
    return quoted_lines(text, shown, WIDTH, has_value=True, realigns=realigns)


def _uses(text: Text, phrases: Sequence[Sequence[str]], selection: TokenSelection) -> Relation:
    """Every run that has, in each place, a word that one of the phrases has there."""
    places = (
        Test(selection.unit, tuple(sorted(set(words)))) for words in zip(*phrases, strict=True)
    )
    skips_marks = selection.punctuation is Punctuation.DROP
    search = Search(text, Series(tuple(map(Token, places))), skips_marks)
    return search.values(selection.unit, search.matches())
