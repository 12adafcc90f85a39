"""From matches among the tokens to the characters that were written."""

import unicodedata
from collections.abc import Iterator, Sequence
from difflib import SequenceMatcher
from itertools import groupby

from lmsql.corpus.texts import Text
from lmsql.engine.relations import Relation, Source, relation, values
from lmsql.text.tokenize.spaces import BLANK, WHITE_SPACE

Span = tuple[int, int]


def quoted_lines(text: Text, shown: Relation, width: int, labels: Sequence[str] = ()) -> Relation:
    """One row per match in `shown`. With `labels`, the column `word` names its phrase."""
    session, tokenizer = text.session, text.tokenizer
    spelling = {
        "space_token": tokenizer.space_token,
        "phrases": bool(tokenizer.phrases),
        "blank": _any_of(tokenizer.separators) + "+",
    }
    matches = session.reused(shown)
    letters = session.reused(
        relation(
            "concordance/token_letters",
            tokens=text.table("tokens"),
            vocabulary=text.table("vocabulary"),
            shown=matches,
            **spelling,
        )
    )
    sentences = text.table("sentences")
    quoted = session.reused(
        relation("concordance/quoted", token_letters=letters, sentences=sentences, **spelling)
    )
    sources = {"shown": matches, "token_letters": letters, "quoted": quoted}
    chunk = f"{_any_of(WHITE_SPACE)}*{_any_of(WHITE_SPACE, negated=True)}*"
    respelt = relation("concordance/respelt", **sources)
    return relation(
        "concordance/lines",
        edges=relation("concordance/edges", None, chunk=chunk, **sources, **spelling),
        realigned=_realigned(text, respelt),
        documents=text.table("documents"),
        width=width,
        labels=labels,
        **sources,
    )


def _any_of(characters: str, *, negated: bool = False) -> str:
    """A character class for RE2, escaped so that the SQL holds nothing invisible."""
    return "[" + "^" * negated + "".join(rf"\x{{{ord(each):x}}}" for each in characters) + "]"


def _realigned(text: Text, respelt: Relation) -> Source | None:
    """The edges of matches in sentences whose tokens have other letters than their text."""
    rows = []
    for sentence in text.session.engine.rows(respelt):
        spans = token_spans(sentence["original"], sentence["forms"])
        for line, opens, closes in sentence["matches"]:
            rows.append([line, spans[opens - 1][0], spans[closes - 1][1]])
    columns = dict.fromkeys(["line", "starts", "ends"], "bigint")
    return values("realigned", columns, rows) if rows else None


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
