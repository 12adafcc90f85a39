"""Several small corpora read as one: planning a query for each takes far longer than running it."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace

from lmsql.corpus.texts import Text
from lmsql.engine.relations import Files, Relation, relation
from lmsql.engine.session import Session
from lmsql.storage.entries import Corpus

# A corpus's place in its pool, times this, is added to its documents, sentences and tokens.
STRIDE = 1 << 32
_FEWEST, _MOST_TOKENS = 4, 1_000_000
_NUMBERED = {
    "sentences": ("document", "sentence"),
    "tokens": ("sentence", "token"),
    "layers": ("sentence", "token"),
    "vocabulary": ("token",),
    "lemmas": ("token",),
}


@dataclass(frozen=True)
class Pool(Text):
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
            offsets=[place * STRIDE for _, place in owned],
            columns=_NUMBERED[name],
        )


def pooled(session: Session, corpora: Sequence[Corpus]) -> Iterator[tuple[Text, list[str]]]:
    """Texts that hold all the corpora between them, each with its corpora's names in order."""
    alike: dict[object, list[Corpus]] = {}
    for corpus in corpora:
        tokenizer = corpus.tokenizer
        kind = tokenizer.token_kind, tokenizer.segment, tokenizer.language
        alike.setdefault(kind if corpus.sizes.tokens <= _MOST_TOKENS else corpus.id, []).append(
            corpus
        )
    for group in alike.values():
        members = [Text.of(session, corpus) for corpus in group]
        if len(group) < _FEWEST:
            yield from ((member, [member.label]) for member in members)
            continue
        layers = [layer for corpus in group for layer in corpus.layers]
        whole = replace(Corpus.empty("pool", group[0].tokenizer), layers=layers)
        yield Pool(session, "pool", whole, whole.sizes, members=members), [e.name for e in group]
