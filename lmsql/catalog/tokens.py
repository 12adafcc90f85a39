"""The branches of the view `tokens`: scans of spelled-out tokens, or joins for a little text."""

import itertools
from collections.abc import Collection, Iterator, Sequence
from dataclasses import dataclass, replace

from lmsql.corpus.derived import segments
from lmsql.corpus.derived.lemmas import store_lemmas
from lmsql.corpus.derived.words import LAYER_COLUMNS, Words
from lmsql.corpus.layers.speech import has_passages, speech
from lmsql.corpus.texts import Text, annotated_words
from lmsql.engine.relations import Files, Relation, relation
from lmsql.engine.session import Session
from lmsql.storage.entries import Corpus, Span

# A corpus's place in its pool, times this, is added to its documents, sentences and tokens.
_STRIDE = 1 << 32
# A pool takes at least this many corpora, each of up to this many tokens.
_FEWEST, _MOST_TOKENS = 4, 1_000_000
_NUMBERED = {
    "sentences": ("document", "sentence"),
    "tokens": ("sentence", "token"),
    "layers": ("sentence", "token"),
    "vocabulary": ("token",),
    "lemmas": ("token",),
}


def token_rows(
    session: Session, corpora: Sequence[Corpus], columns: Collection[str]
) -> Iterator[Relation]:
    """In reading order. Columns other than the given ones may be left out."""
    if _has_lemmas(columns):
        store_lemmas(session, corpora)
    tables = [Words.of(Text.of(session, corpus), columns) for corpus in corpora]
    if sum(corpus.sizes.tokens for corpus in corpora) >= segments.FEWEST_TOKENS:
        segments.store_small(session, [(each.text.corpus, each.derivation) for each in tables])
    found = [(each, each.text.derived(each.derivation)) for each in tables]

    def kind(pair: tuple[Words, Files | None]) -> tuple[tuple[str, ...], bool] | None:
        words, files = pair
        return (words.slow_columns, bool(words.text.corpus.layers)) if files else None

    for stored, group in itertools.groupby(found, kind):
        alike = [(words.text, files) for words, files in group]
        if stored:
            owned = [(text.label, path) for text, files in alike if files for path in files.paths]
            yield relation(
                "catalog/tokens",
                words=Files([path for _, path in owned]),
                corpora=[name for name, _ in owned[: None if len(alike) > 1 else 1]],
                slow_columns=stored[0],
                layers=LAYER_COLUMNS * stored[1],
            )
        else:
            for text, names in _pooled([text for text, _ in alike]):
                yield _joined(text, names, columns)


def first_token_rows(
    session: Session, corpora: Sequence[Corpus], columns: Collection[str], rows: int
) -> Iterator[Relation]:
    """At least so many of the first of `token_rows`, without spelling out a whole corpus."""
    for corpus in corpora:
        text = Text.of(session, corpus)
        if text.derived(Words.of(text, columns).derivation, build=False):
            yield from token_rows(session, [corpus], columns)
        else:
            opening = relation("catalog/opening_span", outline=text.outline, tokens=rows)
            yield _joined(text, [text.label], columns, (1, session.duckdb.row(opening)["closes"]))
        if (rows := rows - corpus.sizes.tokens) <= 0:
            return


def _has_lemmas(columns: Collection[str]) -> bool:
    return "lemma" in columns or "stem" in columns


def _joined(
    text: Text, corpora: list[str], columns: Collection[str], span: Span | None = None
) -> Relation:
    has_speech = "is_speech" in columns and text.tokenizer.has_plain_forms
    return relation(
        "catalog/joined_tokens",
        corpora=corpora,
        stride=_STRIDE,
        words=segments.within(annotated_words(text, lemmas=_has_lemmas(columns)), span),
        has_lemmas=_has_lemmas(columns),
        speech=speech(text, span) if has_speech else None,
        sentences=segments.within(text.table("sentences"), span),
    )


@dataclass(frozen=True)
class _Pool(Text):
    """Many small corpora as one text, so that the view needs one branch for them all."""

    members: Sequence[Text] = ()

    def table(self, name: str) -> Relation:  # type: ignore[override]
        owned = [
            (path, place)
            for place, member in enumerate(self.members)
            if name != "layers" or member.corpus.layers
            for path in member.table(name).paths
        ]
        return relation(
            "catalog/pooled",
            f"pooled_{name}",
            files=Files([path for path, _ in owned]),
            offsets=[place * _STRIDE for _, place in owned],
            columns=_NUMBERED[name],
        )


def _pooled(texts: Sequence[Text]) -> Iterator[tuple[Text, list[str]]]:
    """Texts that hold all of these between them, each with its corpora's names in order."""
    alike: dict[object, list[Text]] = {}
    for text in texts:
        tokenizer, corpus = text.tokenizer, text.corpus
        kind = tokenizer.token_kind, tokenizer.segment, tokenizer.language
        # The speech of turns and of passages needs tables that a pool lacks.
        is_plain = "spoken" not in corpus.tables and not has_passages(text)
        may_join = corpus.sizes.tokens <= _MOST_TOKENS and is_plain
        alike.setdefault(kind if may_join else corpus.id, []).append(text)
    for members in alike.values():
        if len(members) < _FEWEST:
            yield from ((member, [member.label]) for member in members)
            continue
        layers = [layer for member in members for layer in member.corpus.layers]
        whole = replace(Corpus.empty("pool", members[0].tokenizer), layers=layers)
        pool = _Pool(members[0].session, "pool", whole, whole.sizes, members=members)
        yield pool, [member.label for member in members]
