"""Seeded splits into train, dev and test."""

import math
import re
from collections.abc import Sequence
from enum import StrEnum
from fractions import Fraction

from lmsql.core.choices import SplitUnit
from lmsql.core.errors import LmsqlError, require
from lmsql.core.frames import DataFrame
from lmsql.core.notices import counted
from lmsql.core.settings import choose
from lmsql.corpus.parts import check_parts_free, commit_parts, write_part
from lmsql.corpus.texts import Text
from lmsql.engine.relations import Relation, numbered, relation
from lmsql.engine.session import Session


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


def split(
    session: Session,
    text: str,
    *,
    shares: str | Sequence[float] = "80/10/10",
    by: str = "sentence",
    seed: int = 0,
    prefix: str | None = None,
    replace: bool = False,
) -> DataFrame:
    """Split a stored corpus or part into the parts train, dev and test. Returns their sizes."""
    unit = choose(SplitUnit, by)
    fractions = _fractions(shares)
    source = Text.of(session, *session.manifest.text(text))
    if prefix is None and source.part:
        prefix = source.part.name
    names = {role: role.value if prefix is None else f"{prefix}-{role}" for role in Role}
    # A split displaces all three parts: an earlier dev would overlap a new train and test.
    displaced = list(names.values())
    check_parts_free(source.corpus, displaced, session.may_replace(replace))

    places = session.engine.stage(shuffled(source, unit, seed))
    units = session.engine.row(relation("common/maximum", rows=places, column="place"))["maximum"]
    sizes = {role: math.ceil(units * share) for role, share in fractions.items()}
    sizes[Role.TRAIN] = units - sum(size for role, size in sizes.items() if role != Role.TRAIN)
    if sizes[Role.TRAIN] < 1:
        noun = "sentence" if unit is SplitUnit.BLOCK else unit.value
        raise LmsqlError(
            f"'{source.label}' has {counted(units, noun)}, so this split would leave train empty. "
            "Use a smaller --by, other --shares, or more text."
        )

    folder, parts, dealt = session.new_folder(), [], 0
    options = {"source": source.label, "split_by": unit, "seed": seed, "shares": _spelt(shares)}
    for role, size in sizes.items():
        sentences = relation("corpus/split_part", places=places, first=dealt + 1, last=dealt + size)
        parts.append(write_part(source, folder, names[role], role, sentences, options))
        dealt += size
    return commit_parts(source, parts, displaced, replace)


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


def _spelt(shares: str | Sequence[float]) -> str:
    return shares if isinstance(shares, str) else "/".join(map(str, shares))


def _fractions(shares: str | Sequence[float]) -> dict[Role, Fraction]:
    """Exact, because 10% of 30 in floating point rounds up to 4."""
    spelt = _spelt(shares)
    numbers = [number.strip(" %") for number in spelt.split("/")]
    require(
        len(numbers) in (2, 3) and all(re.fullmatch(r"\d*\.?\d+", each) for each in numbers),
        f"--shares takes two or three numbers, as in 90/10 or 80/10/10, not '{spelt}'.",
    )
    parts = [Fraction(number) for number in numbers]
    total = sum(parts, Fraction())
    require(
        total in (1, 100), f"--shares {spelt} add up to {float(total):g}. Make them sum to 100."
    )
    require(all(parts), f"--shares {spelt} would leave a part empty. For no dev, give two: 90/10.")
    roles = list(Role) if len(parts) == 3 else [Role.TRAIN, Role.TEST]
    return {role: part / total for role, part in zip(roles, parts, strict=True)}
