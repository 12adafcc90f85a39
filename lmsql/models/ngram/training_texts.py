"""What a model records of the texts behind it, to recognise them when it scores them."""

from collections.abc import Sequence
from dataclasses import dataclass

from lmsql.corpus.texts import Text
from lmsql.engine.relations import relation
from lmsql.storage.entries import DataFile, Json, Model, Tables


@dataclass(frozen=True)
class TrainingText:
    provenance: Json
    # A part may be dropped or redrawn, so the model holds on to its list of sentences.
    sentences: list[DataFile] | None

    @classmethod
    def of(cls, text: Text) -> "TrainingText":
        return cls(text.provenance(), text.part.tables["sentences"] if text.part else None)

    def may_overlap(self, text: Text) -> bool:
        own = self.provenance
        is_same_corpus = own["corpus"] == text.corpus.id or (
            own["corpus_sentences"] == text.corpus.sizes.sentences
            and own["fingerprint"] == text.fingerprint
        )
        return is_same_corpus and (not text.voice or own.get("voice", text.voice) == text.voice)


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


def sentences_among(text: Text, others: Sequence[TrainingText]) -> int:
    """How many of a text's sentences are in any of the others."""
    session = text.session
    trained = [
        {
            "last": each.provenance["corpus_sentences"],
            "part": each.sentences and session.files(each.provenance["text"], each.sentences),
        }
        for each in others
        if each.may_overlap(text)
    ]
    if not trained:
        return 0
    seen = relation("evaluation/seen_sentences", sentences=text.sentences, trained=trained)
    return int(session.engine.row(seen)["sentences"])
