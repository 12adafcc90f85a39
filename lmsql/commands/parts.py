"""Making parts of a corpus: by a split, or by a condition."""

import math
import re
from collections.abc import Sequence
from fractions import Fraction
from typing import Annotated

from lmsql.catalog.conditions import meeting, worked_out
from lmsql.commands.declaration import command
from lmsql.commands.shared import Replace, Seed
from lmsql.core.choices import SplitUnit, SubsetUnit, choose
from lmsql.core.errors import LmsqlError, option, require
from lmsql.core.notices import counted, notice
from lmsql.core.parameters import Argument, DataFrame, Option, Stored
from lmsql.corpus.parts import Role, check_parts_free, commit_parts, shuffled, write_part
from lmsql.corpus.texts import Text, of_documents
from lmsql.engine.relations import Relation, Source, relation
from lmsql.engine.session import Session, ranked


@command(on_spark=True)
def split(
    session: Session,
    text: Annotated[str, Argument("A stored corpus or part.", stored=Stored.TEXT)],
    *,
    shares: Annotated[
        str | Sequence[float], Option("Percentages for train/dev/test, or train/test.", "A/B/C")
    ] = "80/10/10",
    by: Annotated[
        str, Option("The unit to shuffle; block keeps the reading order.", choices=SplitUnit)
    ] = "sentence",
    seed: Seed = 0,
    prefix: Annotated[str | None, Option("Name the parts NAME-train and so on.")] = None,
    replace: Replace = False,
) -> DataFrame:
    """Split a corpus into the parts train, dev and test.

    >>> db.split("frankenstein", shares="90/10", by="paragraph", replace=True)
    """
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
    units = session.engine.row(relation("engine/maximum", rows=places, column="place"))["maximum"]
    sizes = {role: math.ceil(units * share) for role, share in fractions.items()}
    sizes[Role.TRAIN] = units - sum(size for role, size in sizes.items() if role != Role.TRAIN)
    if sizes[Role.TRAIN] < 1:
        noun = "sentence" if unit is SplitUnit.BLOCK else unit.value
        raise LmsqlError(
            f"'{source.label}' has {counted(units, noun)}, so this split would leave train "
            f"empty. Use a smaller {option('by')}, other {option('shares')}, or more text."
        )

    folder, parts, taken = session.new_folder(), [], 0
    options = {"source": source.label, "split_by": unit, "seed": seed, "shares": _as_text(shares)}
    for role, size in sizes.items():
        sentences = relation("corpus/split_part", places=places, first=taken + 1, last=taken + size)
        parts.append(write_part(source, folder, names[role], role, sentences, options))
        taken += size
    return commit_parts(source, parts, displaced, replace)


@command()
def subset(
    session: Session,
    corpus: Annotated[str, Argument("A stored corpus or part.", stored=Stored.TEXT)],
    part: Annotated[str, Argument("A name for the new part.")],
    *,
    where: Annotated[str, Option("A condition on the columns of documents.", "SQL")],
    by: Annotated[
        str, Option("By sentence, `where` sees the columns of sentences too.", choices=SubsetUnit)
    ] = "document",
    replace: Replace = False,
) -> DataFrame:
    """Make a part of what meets an SQL condition.

    >>> db.subset("frankenstein", "opening", by="sentence", where="sentence <= 100")
    """
    unit = choose(SubsetUnit, by)
    source = Text.of(session, *session.manifest.text(corpus))
    check_parts_free(source.corpus, [part], session.may_replace(replace))
    picked = meeting(source, where, unit)

    def sentences(rows: Source) -> Relation:
        if unit is SubsetUnit.SENTENCE:
            return relation("engine/stored", files=rows)
        return ranked(of_documents(source.sentences, rows, "sentence"), "sentence", 0)

    session.explain(sentences(picked))
    listed = sentences(worked_out(source, picked))
    options = {"source": source.label, "subset_by": unit, "condition": where}
    # A subset keeps its part's role, so that a subset of a test part is still refused to train.
    role = source.part.role if source.part else None
    chosen = write_part(source, session.new_folder(), part, role, listed, options)
    if not chosen.sizes.sentences:
        raise LmsqlError(
            f"No {unit} of '{source.label}' meets the condition, so no part was made. "
            f"The view `{unit}s` has their values."
        )
    sizes = commit_parts(source, [chosen], [part], replace)
    kept, total = (getattr(each.sizes, f"{unit}s") for each in (chosen, source))
    notice(f"Kept {kept:,} of {counted(total, unit)}.")
    return sizes


def _as_text(shares: str | Sequence[float]) -> str:
    return shares if isinstance(shares, str) else "/".join(map(str, shares))


def _fractions(shares: str | Sequence[float]) -> dict[Role, Fraction]:
    """Exact, because 10% of 30 in floating point rounds up to 4."""
    given = _as_text(shares)
    numbers = [number.strip(" %") for number in given.split("/")]
    require(
        len(numbers) in (2, 3) and all(re.fullmatch(r"\d*\.?\d+", each) for each in numbers),
        f"{option('shares')} takes two or three numbers, as in 90/10 or 80/10/10, not '{given}'.",
    )
    parts = [Fraction(number) for number in numbers]
    total = sum(parts, Fraction())
    require(
        total in (1, 100),
        f"{option('shares', given)} add up to {float(total):g}. Make them sum to 100.",
    )
    require(
        all(parts),
        f"{option('shares', given)} would leave a part empty. For no dev, give two: 90/10.",
    )
    roles = list(Role) if len(parts) == 3 else [Role.TRAIN, Role.TEST]
    return {role: part / total for role, part in zip(roles, parts, strict=True)}
