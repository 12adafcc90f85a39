"""Counting each line of a list: thousands of phrases at once, or some patterns one by one."""

import re
from pathlib import Path

from lmsql.analysis.search.phrases import Phrase
from lmsql.analysis.search.queries import Query
from lmsql.core.choices import Punctuation, Segment, TokenSelection
from lmsql.core.errors import LmsqlError, UsageError
from lmsql.core.notices import counted, some, warn
from lmsql.core.options import LoadOptions
from lmsql.core.parameters import Location
from lmsql.corpus.derived.excerpts import Excerpt
from lmsql.corpus.opening import open_text
from lmsql.corpus.texts import Text
from lmsql.engine.relations import Relation, Source, relation, stacked
from lmsql.readers.formats.detection import READ_WHOLE, TABLES
from lmsql.storage.folders import read_stored
from lmsql.tokenize.tokenizer import Whitespace

# Each takes a search of its own.
MOST_PATTERNS = 200
_QUOTED_CELL = re.compile(r'^"((?:[^"]|"")+)"$')


def listed_uses(
    text: Text, file: Location, selection: TokenSelection, cql: bool
) -> tuple[Source, Relation]:
    """One row per line: `line` and `value`. And one per line and document, with its `count`."""
    session, lines = text.session, _lines(text, file)
    phrases = [] if cql else Phrase.all_typed(text, selection, lines)
    plain = {
        line: [word.form for word in phrase.words]
        for line, phrase in enumerate(phrases, 1)
        if not any(word.regex for word in phrase.words)
    }
    if empty := [lines[line - 1] for line, words in plain.items() if not words]:
        warn(f"{file} has {counted(len(empty), 'line')} with no word to count: {some(empty)}.")
    others = [(line, typed) for line, typed in enumerate(lines, 1) if line not in plain]
    if len(others) > MOST_PATTERNS:
        raise LmsqlError(
            f"{file} has {len(others):,} patterns or phrases with *, and a list takes up to "
            f"{MOST_PATTERNS}. Divide it. Plain phrases have no limit."
        )
    uses = [_phrase_uses(text, {k: words for k, words in plain.items() if words}, selection)]
    for line, typed in others:
        try:
            search = Query.of(text, typed, selection, cql=cql).search
        except UsageError as error:
            raise UsageError(f"In {file}, {typed}: {error.message}") from None
        sources = {
            "matches": session.reused(search.matches()),
            "sentences": search.excerpt.sentences,
        }
        uses.append(relation("analysis/search/pattern_uses", line=line, **sources))
    columns = {"line": "bigint", "value": "varchar"}
    return session.table_of("lines", columns, list(enumerate(lines, 1))), stacked("uses", uses)


def _lines(text: Text, file: Location) -> list[str]:
    """A list has no header, also where a spreadsheet saved it. Records give their texts."""
    suffixes = {each.lower() for each in Path(file).suffixes[-2:]}
    options: LoadOptions = {"language": "en"}  # Only its lines are used, so any will do.
    if ".xlsx" in suffixes:
        options["header_row"] = 0
    elif suffixes.isdisjoint({*READ_WHOLE, *TABLES} - {".csv", ".tsv"}):
        options["input_format"] = "text"
    listing = open_text(text.session, Path(file), options, Whitespace(Segment.LINE))
    paths = listing.table("sentences").paths
    lines = [line.strip() for path in paths for line in read_stored(path)["text"]]
    if ".csv" in suffixes:
        return [_QUOTED_CELL.sub(lambda cell: cell[1].replace('""', '"'), line) for line in lines]
    return lines


def _phrase_uses(text: Text, phrases: dict[int, list[str]], selection: TokenSelection) -> Relation:
    tokens, skips_marks = text.tokens(selection.unit), selection.punctuation is Punctuation.DROP
    longer = [words for words in phrases.values() if len(words) > 1]
    excerpt = Excerpt.with_phrases(tokens, longer, skips_marks)
    listed = text.session.table_of(
        "listed",
        {"line": "bigint", "place": "bigint", "word": "varchar"},
        [[line, *each] for line, words in phrases.items() for each in enumerate(words, 1)],
    )
    return relation(
        "analysis/search/phrase_uses",
        listed=listed,
        spellings=tokens.spellings,
        counts=tokens.by_document if len(longer) < len(phrases) else None,
        tokens=excerpt.stream if longer else None,
        sentences=excerpt.sentences if longer else None,
        subset=text.subset,
        skips_marks=skips_marks,
    )
