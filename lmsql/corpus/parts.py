"""Parts of a corpus: shuffling its sentences, and storing sets of them."""

from collections.abc import Sequence
from dataclasses import replace
from enum import StrEnum

from lmsql.core.choices import SplitUnit
from lmsql.core.errors import LmsqlError, option
from lmsql.core.parameters import DataFrame
from lmsql.corpus.texts import Text
from lmsql.engine.relations import Relation, numbered, relation
from lmsql.engine.session import known_frame
from lmsql.storage.entries import Corpus, Json, Part
from lmsql.storage.folders import Folder
from lmsql.storage.manifest import Manifest, check_name


class Role(StrEnum):
    TRAIN = "train"
    DEV = "dev"
    TEST = "test"


_UNIT_COLUMNS = {
    SplitUnit.SENTENCE: "sentence",
    SplitUnit.BLOCK: "sentence",
    SplitUnit.PARAGRAPH: "document, paragraph",
    SplitUnit.DOCUMENT: "document",
}


def check_parts_free(corpus: Corpus, names: Sequence[str], replacing: bool) -> None:
    for name in names:
        check_name(name)
        if corpus.part(name) and not replacing:
            raise LmsqlError(
                f"The part '{corpus.name}:{name}' already exists. Pass "
                f"{option('replace', True)}, or use another name (for a split, "
                f"{option('prefix')})."
            )


def write_part(
    text: Text, folder: Folder, name: str, role: str | None, sentences: Relation, options: Json
) -> Part:
    files = text.session.write(sentences, folder, f"part-{role or 'subset'}")
    sizes = text.restricted(text.session.files(text.label, files)).sizes
    return Part(name, role, options, sizes, {"sentences": files})


def commit_parts(
    text: Text, parts: Sequence[Part], displaced: Sequence[str], replacing: bool
) -> DataFrame:
    """Add parts in place of those named in `displaced`, and report their sizes."""

    def change(manifest: Manifest) -> Manifest:
        corpus = manifest.require_unchanged(text.corpus)
        check_parts_free(corpus, displaced, replacing)
        gone = [corpus.part(name) for name in displaced]
        kept = [part for part in corpus.parts if part not in gone]
        return manifest.with_entry(replace(corpus, parts=[*kept, *parts]), replace=True)

    text.session.commit(change)
    columns = {"part": "varchar", "documents": "bigint", "sentences": "bigint", "tokens": "bigint"}
    return known_frame(
        columns,
        [
            [each.name, each.sizes.documents, each.sizes.sentences, each.sizes.tokens]
            for each in parts
        ],
    )


def shuffled(text: Text, unit: SplitUnit, seed: int) -> Relation:
    """One row per sentence, with the place of its unit in a seeded order."""
    columns, place = _UNIT_COLUMNS[unit], "unit"
    units = text.units(columns)
    if unit is not SplitUnit.BLOCK:
        keyed, place = relation("corpus/shuffle_keys", units=units, seed=str(seed)), "drawn"
        units = numbered(keyed, "shuffle_key", place)
    return relation(
        "corpus/split_places", sentences=text.sentences, units=units, columns=columns, place=place
    )
