"""The `concordance` command: matches in their original context."""

from collections.abc import Sequence
from dataclasses import replace
from typing import Unpack

from lmsql.core.choices import Sort
from lmsql.core.errors import DamageError, LmsqlError, UsageError, require
from lmsql.core.frames import DataFrame
from lmsql.core.notices import notice
from lmsql.core.settings import Punctuation, Reading
from lmsql.corpus.citations import citations
from lmsql.corpus.document_columns import document_values, require_column, sort_values
from lmsql.corpus.load.opening import Input, open_text
from lmsql.corpus.search.neighbours import Neighbours
from lmsql.corpus.search.patterns import Series, Test, Token
from lmsql.corpus.search.phrases import unbroken
from lmsql.corpus.search.queries import Query
from lmsql.corpus.search.quoting import quoted_lines
from lmsql.corpus.search.search import Search
from lmsql.corpus.texts import Text
from lmsql.engine.relations import Relation, Source, relation, stacked, values
from lmsql.engine.session import Session, check_top, ranked
from lmsql.text.options import LoadOptions

WIDTH, TOP = 60, 50
SORT_WORDS = 3
_WIDEST = 1_000_000
_READING_ORDER = "sentence, opens"


def concordance(
    session: Session,
    text: Input,
    phrase: str,
    *,
    cql: bool = False,
    sort: str = "position",
    width: int = WIDTH,
    top: int = TOP,
    columns: str | Sequence[str] | None = None,
    sample: int | None = None,
    seed: int = 0,
    across: bool = False,
    only: str | None = None,
    skip: int = 0,
    numbered: bool = False,
    unit: str = "word",
    punctuation: str = "break",
    **options: Unpack[LoadOptions],
) -> DataFrame:
    """Each use of a phrase as it was written, with up to `width` characters on either side.

    `*` stands for a word or part of one; with `cql`, the phrase is a pattern in the query language.
    `sort` is position, left, right or a column of the documents, and `columns` adds some of those.
    `sample` draws that many matches. `across` lets the context and a phrase pass a sentence's end.
    `only`, as in "author=madison", keeps some documents. `skip` leaves out the first lines, and
    `numbered` adds each one's `line`, and how many `matches` there are in all.
    """
    check_top(top)
    require(
        0 <= width <= _WIDEST,
        f"--width must be 0 (the whole sentence) or up to {_WIDEST:,} characters, not {width}.",
    )
    require(sample is None or 1 <= sample < 2**62, f"--sample must be 1 or more, not {sample}.")
    require(0 <= skip < 2**62, f"--skip must be a count of lines, not {skip}.")
    reading, source = Reading.of(unit, punctuation), open_text(session, text, options)
    if only is not None:
        source = _only(source, only)
    named = columns.split(",") if isinstance(columns, str) else columns or []
    added = [require_column(source, name) for name in named if name.strip()]
    query = Query.of(source, phrase, reading, cql=cql, across=across)
    drawn = matches = session.reused(query.search.matches())
    if sample:
        drawn = relation("concordance/sample", matches=matches, size=sample, seed=seed)
    keyed, order_by = _sorted(source, drawn, sort, reading)
    # The default of `top` must not cut a larger sample short.
    most = sample if sample and top == TOP else top
    first = ranked(keyed, order_by, most and most + skip)
    shown = relation("concordance/first_matches", ranked=first, order_by=order_by)
    if skip:
        shown = relation("concordance/later_lines", shown=shown, skip=skip)
    among = matches if numbered else None
    lines = session.answer(
        quoted_lines(source, shown, width, columns=added, across=across, among=among)
    )
    if (total := query.report(matches)) > lines.height:
        showing = f"{lines.height:,} of {total:,} matches"
        notice(
            f"Showing {showing}, drawn with --seed {seed}."
            if sample
            else f"Showing {showing}. --top 0 shows them all."
        )
    return lines


def _only(text: Text, only: str) -> Text:
    name, equals, value = only.partition("=")
    require(bool(equals), f"--only takes COLUMN=VALUE, as in author=madison, not '{only}'.")
    column, values = document_values(text, require_column(text, name))
    # `trends --by heading` names a repeated heading by its citation.
    cited = citations(text, values) if column == "heading" else None
    sentences = relation(
        "concordance/chosen_sentences",
        sentences=text.sentences,
        values=values,
        citations=cited,
        value=value.strip(),
    )
    if not text.session.engine.row(relation("common/row_count", rows=sentences))["row_count"]:
        raise LmsqlError(f"No document of '{text.label}' has the {column} '{value}'.")
    return replace(text, label=f"{text.label} where {only}", part=None, selection=sentences)


def _sorted(text: Text, matches: Source, sort: str, reading: Reading) -> tuple[Source, str]:
    """The matches with keys to sort by, and their order."""
    if sort == Sort.POSITION:
        return matches, _READING_ORDER
    if sort in list(Sort):
        is_left = sort == Sort.LEFT
        neighbours = Neighbours(text, unbroken(reading)).rows(
            SORT_WORDS * is_left, SORT_WORDS * (not is_left)
        )
        keyed = relation(
            "concordance/by_words",
            matches=matches,
            neighbours=neighbours,
            is_left=is_left,
            n=SORT_WORDS,
        )
    else:
        try:
            column = require_column(text, sort, tuple(Sort))
        except DamageError:
            raise
        except LmsqlError as error:
            raise UsageError(str(error)) from None
        keyed = relation(
            "concordance/by_column",
            matches=matches,
            sentences=text.table("sentences"),
            values=sort_values(text, column),
        )
    return keyed, f"sort_key nulls last, {_READING_ORDER}"


def contexts(
    text: Text, phrases: Sequence[Sequence[str]], reading: Reading, most: int
) -> DataFrame:
    """Up to `most` uses of each phrase, spread through the text. Its words are taken literally."""
    distinct = list(dict.fromkeys(map(tuple, phrases))) or [("",)]
    by_length = [
        _uses(text, [phrase for phrase in distinct if len(phrase) == length], reading)
        for length in sorted(set(map(len, distinct)))
    ]
    listed = [[number, " ".join(phrase)] for number, phrase in enumerate(distinct, 1)]
    numbered = values("phrases", {"phrase": "integer", "value": "varchar"}, listed)
    return spread_lines(text, stacked("uses", by_length), numbered, most)


def spread_lines(text: Text, matches: Source, phrases: Source, most: int) -> DataFrame:
    """Up to `most` of the matches of each `value` in `phrases`, with the `count` of them all."""
    shown = relation("concordance/spread_matches", matches=matches, phrases=phrases, most=most)
    return text.session.engine.frame(quoted_lines(text, shown, WIDTH, has_value=True))


def _uses(text: Text, phrases: Sequence[Sequence[str]], reading: Reading) -> Relation:
    """Every run that has, in each place, a word that one of the phrases has there."""
    places = (Test(reading.unit, tuple(sorted(set(words)))) for words in zip(*phrases, strict=True))
    skips_marks = reading.punctuation is Punctuation.DROP
    search = Search(text, Series(tuple(map(Token, places))), skips_marks)
    return search.values(reading.unit, search.matches())
