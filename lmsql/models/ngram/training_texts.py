"""What a model records of the texts behind it, to recognise them when it scores them."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass

from lmsql.corpus.texts import Text
from lmsql.engine.relations import Files, Source, relation
from lmsql.readers.formats.exported_tokens import Exports
from lmsql.storage.entries import DataFile, Json, Model, Tables


@dataclass(frozen=True)
class TrainingText:
    provenance: Json
    # A part may be dropped or redrawn, so the model holds on to its list of sentences.
    sentences: list[DataFile] | None

    @classmethod
    def of(cls, text: Text) -> "TrainingText":
        return cls(text.provenance(), text.part.tables["sentences"] if text.part else None)


def recorded(label: str, texts: Sequence[TrainingText]) -> tuple[Json, Tables]:
    """The `source` and the tables of a model's entry."""
    if len(texts) == 1:
        (only,) = texts
        tables = {"sentences": only.sentences} if only.sentences else {}
        return {**only.provenance, "text": label}, tables
    tables = {f"sentences_{k}": each.sentences for k, each in enumerate(texts, 1) if each.sentences}
    tokens = sum(each.provenance["tokens"] for each in texts) or None
    return {"text": label, "tokens": tokens, "texts": [each.provenance for each in texts]}, tables


def training_texts(model: Model) -> list[TrainingText]:
    """Those of a mixture are its models'. An imported model has none that are known."""
    if "corpus" in model.source:
        return [TrainingText(model.source, model.tables.get("sentences"))]
    own = [
        TrainingText(provenance, model.tables.get(f"sentences_{k}"))
        for k, provenance in enumerate(model.source.get("texts", []), 1)
    ]
    held = [each.model for each in model.components if each.model]
    return own + [text for member in held for text in training_texts(member)]


def sentences_seen(model: Model, text: Text) -> int:
    """How many of a text's sentences a model, or one of a mixture's, was trained on."""
    members = [sentences_seen(each.model, text) for each in model.components if each.model]
    return max(members) if members else sentences_among(text, training_texts(model))


def sentences_among(text: Text, others: Sequence[TrainingText]) -> int:
    """How many of a text's sentences are in any of the others, or were exported from one."""
    session = text.session
    exports = Exports(session.store.root)

    def count(sentences: Source, is_same: Callable[[Json], bool]) -> int:
        trained = []
        for each in others:
            own = each.provenance
            if is_same(own):
                part = each.sentences and session.files(own["text"], each.sentences)
                trained.append({"last": own["corpus_sentences"], "part": part})
            elif (export := exports.find(own.get("export"))) and is_same(origin := export.origin):
                part = Files([exports.attachment(origin["sentences"])])
                trained.append({"last": origin["corpus_sentences"], "part": part})
        if not trained:
            return 0
        seen = relation("models/evaluation/seen_sentences", sentences=sentences, trained=trained)
        return int(session.engine.row(seen)["sentences"])

    # The fingerprint is worked out only if the sizes agree.
    size = text.corpus.sizes.sentences
    found = count(
        text.sentences, _matching(text.corpus.id, size, lambda: text.fingerprint, text.voice)
    )
    if found or text.subset or not text.export:
        return found
    origin = text.export.origin
    is_same = _matching(
        origin["corpus"],
        origin["corpus_sentences"],
        lambda: origin["fingerprint"],
        origin.get("voice"),
    )
    found = count(Files([exports.attachment(origin["sentences"])]), is_same)
    # Under `--punctuation break`, one sentence gave several lines.
    return found and max(1, found * size // int(origin["exported_sentences"]))


def _matching(
    corpus: str, sentences: int, fingerprint: Callable[[], str], voice: str | None
) -> Callable[[Json], bool]:
    """Whether a provenance is of this corpus or a copy of it, in a voice that may overlap."""

    def matches(own: Json) -> bool:
        is_same_corpus = own["corpus"] == corpus or (
            own["corpus_sentences"] == sentences and own["fingerprint"] == fingerprint()
        )
        return is_same_corpus and (not voice or own.get("voice", voice) == voice)

    return matches
