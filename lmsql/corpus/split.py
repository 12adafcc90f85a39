"""Seeded splits into train, dev and test."""

from enum import StrEnum

from lmsql.core.choices import SplitUnit
from lmsql.corpus.texts import Text
from lmsql.engine.relations import Relation, numbered, relation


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
