"""From matches among the tokens to the characters that were written."""

import unicodedata
from collections.abc import Iterator, Sequence
from difflib import SequenceMatcher
from itertools import groupby

from lmsql.corpus.citations import sentence_citations
from lmsql.corpus.texts import Text
from lmsql.engine.base import Row
from lmsql.engine.relations import Relation, Source, identifier, relation, values
from lmsql.tokenize.spaces import BLANK, WHITE_SPACE

Span = tuple[int, int]
_OWN_COLUMNS = ("before", "match", "after", "citation")
_NUMBERS = ("line", "matches")
_EDGE_COLUMNS = {"line": "bigint", "is_start": "boolean", "edge": "bigint"}


def quoted_lines(
    text: Text,
    shown: Relation,
    width: int,
    *,
    has_value: bool = False,
    columns: Sequence[str] = (),
    across: bool = False,
    among: Source | None = None,
) -> Relation:
    """One row per match in `shown`, with some `columns` of its document, and its citation.

    With `among`, all the matches, a row also has its `line` and their number.
    """
    # Room for the indentation that a line break's space replaces.
    reach = width and 4 * width + 200
    spans, quoted = written_spans(text, shown)
    if across:
        sentences = text.table("sentences")
        spans = relation(
            "analysis/concordance/passages", spans=spans, sentences=sentences, reach=reach
        )
    own = _OWN_COLUMNS + _NUMBERS * (among is not None)
    added = [
        (identifier(name), identifier(f"meta_{name}" if name in own else name))
        for name in dict.fromkeys(columns)
        if name not in ("document", "chapter")
    ]
    return relation(
        "analysis/concordance/lines",
        spans=spans,
        quoted=quoted,
        documents=text.documents() if added else text.table("documents"),
        citations=sentence_citations(text, quoted),
        columns=added,
        width=width,
        reach=reach,
        has_value=has_value,
        among=among,
    )


def written_spans(text: Text, shown: Relation, *, realigns: bool = True) -> tuple[Relation, Source]:
    """Each match's characters in its sentence, and those sentences.

    Unless it `realigns`, nothing runs, and a sentence whose tokens have other letters than its text
    is quoted by its tokens. Subwords are always realigned, since their forms are no quotation.
    """
    session, tokenizer = text.session, text.tokenizer
    spelling = {
        "space_token": tokenizer.space_token,
        "phrases": bool(tokenizer.phrases),
        "blank": _any_of(tokenizer.separators) + "+",
    }
    matches = session.reused(shown)
    sides = relation("analysis/concordance/sides", "match_sides", shown=matches)
    if not tokenizer.has_plain_forms:
        return _by_tokenizer(text, matches, sides)
    letters = session.reused(
        relation(
            "analysis/concordance/token_letters",
            tokens=text.table("tokens"),
            vocabulary=text.table("vocabulary"),
            sides=sides,
            **spelling,
        )
    )
    sentences = text.table("sentences")
    quoted = session.reused(
        relation(
            "analysis/concordance/quoted", token_letters=letters, sentences=sentences, **spelling
        )
    )
    sources = {"sides": sides, "token_letters": letters, "quoted": quoted}
    chunk = f"{_any_of(WHITE_SPACE)}*{_any_of(WHITE_SPACE, negated=True)}*"
    spans = relation(
        "analysis/concordance/spans",
        shown=matches,
        quoted=quoted,
        edges=relation("analysis/concordance/edges", None, chunk=chunk, **sources, **spelling),
        realigned=realigns
        and _realigned(text, relation("analysis/concordance/respelt", **sources)),
    )
    return spans, quoted


def _by_tokenizer(text: Text, matches: Source, sides: Source) -> tuple[Relation, Source]:
    """As `written_spans`, where only the tokenizer knows which characters a token stands for."""
    session = text.session
    quoted = relation(
        "analysis/concordance/as_written", sentences=text.table("sentences"), sides=sides
    )
    shown = session.engine.rows(
        relation("analysis/concordance/sides_by_sentence", quoted=quoted, sides=sides)
    )
    found = text.tokenizer.spans([sentence["text"] for sentence in shown])
    rows = [
        [*edge, sentence["sentence"]]
        for sentence, spans in zip(shown, found, strict=True)
        for edge in _edges(sentence["sides"], spans)
    ]
    edges = session.table_of("edges", {**_EDGE_COLUMNS, "sentence": "bigint"}, rows)
    spans = relation(
        "analysis/concordance/spans", shown=matches, quoted=quoted, edges=edges, realigned=None
    )
    return spans, quoted


def _edges(sides: Sequence[Row], spans: Sequence[Span]) -> Iterator[list[object]]:
    for side in sides:
        start, end = spans[side["position"] - 1]
        yield [side["line"], side["is_start"], start if side["is_start"] else end]


def _any_of(characters: str, *, negated: bool = False) -> str:
    """A character class for RE2, escaped so that the SQL holds nothing invisible."""
    return "[" + "^" * negated + "".join(rf"\x{{{ord(each):x}}}" for each in characters) + "]"


def _realigned(text: Text, respelt: Relation) -> Source | None:
    """The edges of matches in sentences whose tokens have other letters than their text."""
    rows = [
        edge
        for sentence in text.session.engine.rows(respelt)
        for edge in _edges(sentence["sides"], token_spans(sentence["original"], sentence["forms"]))
    ]
    return values("realigned", _EDGE_COLUMNS, rows) if rows else None


def token_spans(written: str, forms: Sequence[str]) -> list[Span]:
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
